const form = document.getElementById("generate");

function showWorking(working) {
  form.querySelector("button").disabled = working;
  document.getElementById("working").hidden = !working;
}

if (form) {
  form.addEventListener("submit", () => showWorking(true));
  addEventListener("pageshow", () => showWorking(false)); // the Back button restores the page as left
}
