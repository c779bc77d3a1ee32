// The scan editor's steps and its two requests: one for previews, and one that seals.

import { answersOf, askAnswers } from "./scan-answers.js";
import { keptCards, showPages } from "./scan-cards.js";
import { byId, say, setup } from "./scan-page.js";

class Refusal extends Error {}

let files = [];
let images = [];
let unsaved = false;

// Answering adds an entry to the history, so that Back returns to the pages and loses nothing.
function goTo(step) {
  if (step === "answer" && !history.state) history.pushState("answering", "");
  byId("fault").hidden = true;
  for (const marker of document.querySelectorAll("[data-step]")) {
    const current = marker.dataset.step === step;
    byId(marker.dataset.step).hidden = !current;
    marker.ariaCurrent = current ? "step" : null;
  }
}

function complain(message) {
  Object.assign(byId("fault"), { textContent: message, hidden: false }).scrollIntoView(false);
}

function showProgress(message, share) {
  const [label, bar] = byId("busy").children;
  label.textContent = message;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

// Runs `work` with the step's controls out of reach, and turns a failure into a message.
async function busyWith(step, message, work) {
  byId("fault").hidden = true;
  showProgress(message);
  byId("busy").hidden = false;
  byId(step).inert = true;
  try {
    await work();
  } catch (error) {
    complain(error instanceof Refusal ? error.message : say("failed"));
  } finally {
    byId("busy").hidden = true;
    byId(step).inert = false;
  }
}

async function send(address, plan) {
  const body = new FormData();
  if (plan) body.append("plan", JSON.stringify(plan));
  for (const file of files) body.append("files", file);
  // Read afresh each time, because signing in again changes it.
  const token = document.cookie.match(/(?:^|; )lacre_csrf=([^;]*)/)?.[1] ?? "";
  const response = await fetch(address, { method: "POST", body, headers: { "X-CSRFToken": token } });
  // The size was checked here, so a 413 means that the site no longer takes us for an operator.
  if (response.redirected || [403, 413].includes(response.status)) {
    throw new Refusal(say("signedOut"));
  }
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

async function readPages() {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > setup.limits.megabytes * 2 ** 20) throw new Refusal(say("tooLarge"));
  if (files.length > setup.limits.pages) throw new Refusal(say("tooManyPages"));
  images = [];
  let total = 1;
  for await (const line of lines(await send(setup.pages))) {
    if (line.error) throw new Refusal(line.error);
    const image = new Image();
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: line.image }));
    total = line.total;
    showProgress(say("reading", { done: images.push(image), total }), images.length / total);
  }
  if (images.length < total) throw new Refusal(say("failed"));
  showPages(images);
  unsaved = true;
  goTo("arrange");
}

async function seal() {
  const cards = keptCards();
  const response = await send(setup.seal, {
    labels: byId("labels").value,
    items: cards.map(({ page, turn, box, options }) => ({ cut: { page, turn, box }, options })),
    first: answersOf(cards, "first"),
    second: answersOf(cards, "second"),
    warranted: byId("warranty").checked,
  });
  const { next } = await response.json();
  unsaved = false;
  location.replace(next);
}

byId("files").addEventListener("change", async ({ target }) => {
  files = [...target.files];
  if (files.length) await busyWith("choose", say("sending"), readPages);
  target.value = "";
});
byId("to-answers").addEventListener("click", () => {
  if (keptCards().length > setup.limits.plates) return complain(say("tooManyPlates"));
  goTo("answer");
  askAnswers(keptCards(), images, byId("labels").value, () => {
    goTo("confirm");
    byId("warranty").focus();
  });
});
for (const button of document.querySelectorAll(".to-pages")) {
  button.addEventListener("click", () => goTo("arrange"));
}
byId("confirm").addEventListener("submit", (event) => {
  event.preventDefault();
  busyWith("confirm", say("sealing"), seal);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("popstate", () => unsaved && goTo("arrange"));
goTo("choose");
// On a slow connection a file can be chosen before this script has arrived.
if (byId("files").files.length) byId("files").dispatchEvent(new Event("change"));
