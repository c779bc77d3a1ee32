// Deciding unread answers. The decisions stay here: the desk gets how many each sheet had right,
// and which ones only if a grid was asked for.
import { post } from "./post.js";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const tell = (element, values) => (element.textContent = element.dataset.wording.replace(/\{(\w+)\}/g, (_, name) => values[name]));

const job = JSON.parse(byId("job").textContent);
const rows = all("[data-answer]");
const decisions = new Map(); // by "number-place"
const saved = new Set(); // sheets' codes
let sent = new Set(); // answers on a sheet that may have been saved, which can change no more
let isDirty = false;

const namesOf = (sheet) => sheet.given.map((answer) => answer.join("-"));
const ready = () => job.sheets.filter((sheet) => !saved.has(sheet.code) && namesOf(sheet).every((name) => decisions.has(name)));

function draw() {
  for (const row of rows) {
    const { answer } = row.dataset;
    for (const button of all("button", row)) {
      button.setAttribute("aria-pressed", decisions.get(answer) === button.matches(".right"));
      button.disabled = sent.has(answer);
    }
  }
  const sheets = ready().length;
  tell(byId("progress"), { left: rows.length - decisions.size, ready: sheets, saved: saved.size });
  byId("save").disabled = sheets === 0;
}

function decide(some, isRight) {
  for (const row of some) decisions.set(row.dataset.answer, isRight);
  isDirty = true;
  draw();
}

function totals({ code, given, grid }) {
  const right = given.filter((answer) => decisions.get(answer.join("-"))).map(([number]) => number);
  const families = Object.entries(job.families).map(([name, numbers]) => [name, right.filter((number) => numbers.includes(number)).length]);
  return { code, numbers: given.map(([number]) => number), accepted: right.length, families: Object.fromEntries(families), ...(grid && { right }) };
}

async function save() {
  const [page, sheets] = [byId("deciding"), ready()];
  if (page.inert) return;
  page.inert = true; // whatever was changed now would not be saved
  sent = new Set([...sent, ...sheets.flatMap(namesOf)]);
  const reply = await post(location.pathname, { submission: job.submission, sheets: sheets.map(totals) });
  page.inert = false;
  if (!reply.error) take(sheets, reply.saved);
  if (saved.size < job.sheets.length) return draw();
  decisions.clear();
  for (const part of all("[data-until-saved]")) part.remove();
  byId("finished").hidden = false;
  byId("finished").focus();
}

function take(sheets, outcomes) {
  sheets.forEach(({ code }, index) => outcomes[index] && saved.add(code));
  sent = new Set(job.sheets.filter(({ code }) => saved.has(code)).flatMap(namesOf));
  isDirty = decisions.size > sent.size;
  const stale = sheets.map(({ code }) => code).filter((code) => !saved.has(code));
  tell(byId("stale"), { codes: stale.join(", ") });
  byId("stale").hidden = stale.length === 0;
  if (stale.length) byId("stale").scrollIntoView({ block: "center" });
}

for (const row of rows) {
  for (const button of all("button", row)) button.addEventListener("click", () => decide([row], button.matches(".right")));
}
for (const button of all("[data-rest]")) {
  const own = all("[data-answer]", button.closest("[data-item]"));
  button.addEventListener("click", () => decide(own.filter((row) => !decisions.has(row.dataset.answer)), false));
}
byId("save").addEventListener("click", save);
addEventListener("beforeunload", (event) => isDirty && event.preventDefault());

draw();
