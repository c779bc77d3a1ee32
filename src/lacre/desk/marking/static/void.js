// Marks one item again. Which option was right stays here: the desk gets each sheet's new count.
import { post } from "./post.js";

const panel = document.getElementById("voiding");
const choices = [...panel.querySelectorAll("[data-counted]")];
const rows = [...panel.querySelectorAll("[data-code]")];
const reason = document.getElementById("reason");
const submit = document.getElementById("void");
let isSaved = false;

for (const choice of choices) {
  choice.addEventListener("click", () => {
    for (const other of choices) other.setAttribute("aria-pressed", other === choice);
    for (const row of rows) {
      row.querySelector("input").checked = row.dataset.answer === choice.dataset.counted;
    }
    document.getElementById("remarked").hidden = false;
    submit.disabled = false;
  });
}

submit.addEventListener("click", async () => {
  if (panel.inert || !reason.reportValidity()) return;
  const sheets = rows.map((row) => ({
    code: row.dataset.code,
    revision: Number(row.dataset.revision),
    correct: Number(row.dataset.correct) - Number(row.querySelector("input").checked),
  }));
  panel.inert = true; // whatever was changed now would not be saved
  const items = Number(panel.dataset.items);
  const reply = await post(location.pathname, { reason: reason.value, items, sheets });
  isSaved = !reply.error;
  if (isSaved) return location.replace(panel.dataset.next);
  panel.inert = false;
  submit.focus();
});

addEventListener("beforeunload", (event) => {
  if (!isSaved && (reason.value || panel.querySelector("[aria-pressed=true]"))) event.preventDefault();
});
