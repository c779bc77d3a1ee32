// Shows that a long import is under way, and keeps it from being sent twice.
const form = document.getElementById("import");

function setWorking(working) {
  form.querySelector("button.primary").disabled = working;
  document.getElementById("working").hidden = !working;
}

form.addEventListener("submit", () => {
  setWorking(true);
  document.getElementById("working").scrollIntoView({ block: "nearest" });
});
// Going back restores the page as it was left.
addEventListener("pageshow", () => setWorking(false));
