// Copies a link or codes that are shown only once, and asks before they are left behind.
const button = document.getElementById("copy");
const source = document.getElementById(button.dataset.source);
const outcome = document.getElementById("copied");
let mayLeave = false;

const letGo = () => (mayLeave = true);
addEventListener("copy", letGo);
document.getElementById("onward").addEventListener("click", letGo);
// This one draws the page again, in the other language.
document.querySelector(".masthead form").addEventListener("submit", letGo);
addEventListener("beforeunload", (event) => mayLeave || event.preventDefault());

button.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(source.textContent);
    letGo();
    outcome.textContent = button.dataset.done;
  } catch {
    // There is no clipboard over plain HTTP, or where the browser refuses it.
    getSelection().selectAllChildren(source);
    outcome.textContent = button.dataset.failed;
  }
});
