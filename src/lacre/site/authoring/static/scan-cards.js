// The pages as cards: dropped, moved, rotated, cropped and split, with undo.

import { crop } from "./scan-crop.js";
import { WHOLE, draw, turned } from "./scan-cuts.js";
import { byId, say } from "./scan-page.js";

const list = byId("cards");
const history = [];
// Cards are never changed in place, so a card's picture can be kept for as long as the card is.
const elements = new WeakMap();
let images = [];
let cards = [];
let dragged = null;

export const keptCards = () => cards.filter((card) => !card.dropped);

export function showPages(pages) {
  images = pages;
  const options = Number(byId("all-options").value);
  cards = pages.map((_, page) => ({ page, turn: 0, box: WHOLE, options, dropped: false }));
  render();
}

function change(next, focusOn, action) {
  history.push(cards);
  cards = next;
  render();
  list.children[focusOn]?.querySelector(action)?.focus();
}

function moved(from, to) {
  const within = Math.min(cards.length - 1, Math.max(0, to));
  return [cards.toSpliced(from, 1).toSpliced(within, 0, cards[from]), within];
}

function elementOf(card) {
  if (!elements.has(card)) {
    const element = byId("card").content.firstElementChild.cloneNode(true);
    element.classList.toggle("dropped", card.dropped);
    element.querySelector("[data-do=drop]").textContent = say(card.dropped ? "restore" : "drop");
    draw(element.querySelector("canvas"), images[card.page], card, 380);
    elements.set(card, element);
  }
  return elements.get(card);
}

function render() {
  let kept = 0;
  list.replaceChildren(
    ...cards.map((card) => {
      const element = elementOf(card);
      const name = card.dropped ? say("dropped") : say("item", { number: ++kept });
      element.querySelector("strong").textContent = name;
      element.querySelector("select").value = card.options;
      element.ariaLabel = name;
      return element;
    }),
  );
  byId("summary").textContent = say("summary", { kept, dropped: cards.length - kept });
  byId("undo").disabled = !history.length;
  byId("to-answers").disabled = !kept;
}

const placeOf = (event) => [...list.children].indexOf(event.target.closest(".page"));

list.addEventListener("click", (event) => {
  const action = event.target.dataset.do;
  if (!action) return;
  const at = placeOf(event);
  const card = cards[at];
  const done = (next, focusOn = at) => change(next, focusOn, `[data-do=${action}]`);
  const actions = {
    drop: () => done(cards.with(at, { ...card, dropped: !card.dropped })),
    turn: () => done(cards.with(at, turned(card))),
    copy: () => done(cards.toSpliced(at + 1, 0, { ...card })),
    earlier: () => done(...moved(at, at - 1)),
    later: () => done(...moved(at, at + 1)),
    crop: () =>
      crop(images[card.page], card, (boxes, toEveryItem) => {
        const cut = (one) => one === card || (toEveryItem && !one.dropped);
        done(cards.flatMap((one) => (cut(one) ? boxes.map((box) => ({ ...one, box })) : one)));
      }),
  };
  actions[action]();
});
list.addEventListener("change", (event) => {
  const at = placeOf(event);
  change(cards.with(at, { ...cards[at], options: Number(event.target.value) }), at, "select");
});
list.addEventListener("dragstart", (event) => (dragged = placeOf(event)));
list.addEventListener("dragend", () => (dragged = null));
list.addEventListener("dragover", (event) => event.preventDefault());
list.addEventListener("drop", (event) => {
  event.preventDefault();
  if (dragged !== null && placeOf(event) >= 0) change(moved(dragged, placeOf(event))[0]);
});

byId("turn-all").addEventListener("click", () => change(cards.map(turned)));
byId("all-options").addEventListener("change", (event) => {
  change(cards.map((card) => ({ ...card, options: Number(event.target.value) })));
});
byId("undo").addEventListener("click", () => {
  cards = history.pop();
  render();
});
