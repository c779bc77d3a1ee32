// The correct options, given twice. They stay in this module's memory: never in the document,
// a form field or the browser's storage.

import { draw } from "./scan-cuts.js";
import { byId, say } from "./scan-page.js";

const LETTERS = "ABCDEFGHIJ";
const DIGITS = "1234567890";
const panel = byId("answer");
// By a card's `item`, so that going back to the pages loses only the answers that no longer apply.
const passes = { first: new WeakMap(), second: new WeakMap() };
let job = null;
let queue = [];
let at = 0;

const has = (card, pass) => passes[pass].get(card.item) < card.options;

export const isAnswered = (card) => has(card, "first") || has(card, "second");
export const answersOf = (cards, pass) =>
  cards.map((card) => ({ kind: "choice", index: passes[pass].get(card.item) }));

// Asks for whatever is missing, and calls `finished` once both passes agree.
export function askAnswers(cards, images, labels, finished) {
  job = { cards, images, labels, finished };
  const missing = (pass) =>
    cards.filter((card) => !has(card, pass)).map((card) => ({ card, pass }));
  queue = [...missing("first"), ...missing("second")];
  at = 0;
  byId("differ").hidden = true;
  show();
  panel.scrollIntoView({ block: "nearest" });
}

function compare() {
  const { cards, images, labels, finished } = job;
  const differing = cards.filter((card) => passes.first.get(card.item) !== passes.second.get(card.item));
  if (!differing.length) return finished();
  for (const card of differing) Object.values(passes).forEach((pass) => pass.delete(card.item));
  askAnswers(cards, images, labels, finished);
  const numbers = differing.map((card) => cards.indexOf(card) + 1).join(", ");
  Object.assign(byId("differ"), { textContent: say("differ", { numbers }), hidden: false });
}

function show() {
  if (at === queue.length) return compare();
  const { card, pass } = queue[at];
  const number = job.cards.indexOf(card) + 1;
  byId("asking").textContent = say(pass, { number, total: job.cards.length });
  Object.assign(byId("answered"), { max: queue.length, value: at });
  byId("previous").disabled = at === 0;
  draw(panel.querySelector("canvas"), job.images[card.page], card, 1100);
  byId("options").replaceChildren(
    ...Array.from({ length: card.options }, (_, index) => {
      const button = document.createElement("button");
      button.textContent = job.labels === "letters" ? LETTERS[index] : index + 1;
      button.addEventListener("click", () => choose(index));
      return button;
    }),
  );
  panel.focus({ preventScroll: true });
}

function choose(index) {
  const { card, pass } = queue[at];
  if (index < 0 || index >= card.options) return;
  passes[pass].set(card.item, index);
  at += 1;
  show();
}

function back() {
  at = Math.max(0, at - 1);
  show();
}

byId("previous").addEventListener("click", back);
document.addEventListener("keydown", (event) => {
  if (panel.hidden || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toUpperCase();
  if (key === "BACKSPACE" || key === "ARROWLEFT") back();
  else if (key.length === 1) choose(Math.max(LETTERS.indexOf(key), DIGITS.indexOf(key)));
});
