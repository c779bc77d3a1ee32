// Copies a link or codes that are shown only once.
const button = document.getElementById("copy");
const source = document.getElementById(button.dataset.source);
const outcome = document.getElementById("copied");

button.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(source.textContent);
    outcome.textContent = button.dataset.done;
  } catch {
    // There is no clipboard over plain HTTP, or where the browser refuses it.
    getSelection().selectAllChildren(source);
    outcome.textContent = button.dataset.failed;
  }
});
