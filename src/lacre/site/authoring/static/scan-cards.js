// The pages as cards: dropped, moved, rotated, cropped and split, with undo.
//
// A card is a cut, with its number of `options` and its `item`: an object that stands for what the
// card shows. Answers are held by it, so they follow a card until it shows something else.

import { isAnswered } from "./scan-answers.js";
import { crop } from "./scan-crop.js";
import { WHOLE, carried, draw, framesSameItem, isSameBox, narrowed, turned } from "./scan-cuts.js";
import { byId, say } from "./scan-page.js";

const list = byId("cards");
const [past, future] = [[], []];
// Cards are never changed in place, so a card's picture can be kept for as long as the card is.
const elements = new WeakMap();
export const images = [];
let cards = [];
let usualOptions = Number(byId("all-options").value);
let dragged = null;

export const keptCards = () => cards.filter((card) => !card.dropped);

export function addPages(pages) {
  const first = images.length;
  images.push(...pages);
  const blank = { turn: 0, box: WHOLE, options: usualOptions, dropped: false };
  const added = pages.map((_, at) => ({ ...blank, page: first + at, item: {} }));
  if (first) return change([...cards, ...added]);
  cards = added;
  render();
}

function change(next, focusOn, action) {
  past.push({ cards, usualOptions });
  future.length = 0;
  cards = next;
  render();
  list.children[focusOn]?.querySelector(action)?.focus();
}

function travel(from, to) {
  to.push({ cards, usualOptions });
  ({ cards, usualOptions } = from.pop());
  byId("all-options").value = usualOptions;
  render();
}

function recut(card, boxes) {
  if (boxes.length > 1) return boxes.map((box) => ({ ...card, box, item: {} }));
  if (isSameBox(card.box, boxes[0])) return [card];
  return [{ ...card, box: boxes[0], item: framesSameItem(card.box, boxes[0]) ? card.item : {} }];
}

// The other cards only ever lose more. From a whole page they lose that page's margins, and those
// that are not yet split are split alike. From a part of a page, each loses the same share of itself.
// A dropped card is trimmed too, so that restoring it shows nothing that was cut off the rest.
function recutAll(card, boxes) {
  const isPart = (one) => cards.some((other) => other !== one && other.page === one.page);
  const margins = [...boxes[0].slice(0, 2), ...boxes.at(-1).slice(2)];
  return cards.flatMap((one) => {
    if (one === card) return recut(one, boxes);
    const cells = one.dropped || (isPart(one) && !isPart(card)) ? [margins] : boxes;
    return recut(one, narrowed(one.box, isPart(card) ? cells.map((box) => carried(box, card.box, one.box)) : cells));
  });
}

function applyToAll(card, boxes, done) {
  const before = new Set(cards);
  done(recutAll(card, boxes));
  const spared = keptCards().flatMap((one, at) => (before.has(one) && one !== card ? [at + 1] : []));
  if (!spared.length) return;
  Object.assign(byId("spared"), { textContent: say("spared", { numbers: spared.join(", ") }), hidden: false });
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

export function render() {
  let kept = 0;
  list.replaceChildren(
    ...cards.map((card) => {
      const element = elementOf(card);
      const name = card.dropped ? say("dropped") : say("item", { number: ++kept });
      element.querySelector("strong").textContent = name;
      element.querySelector("select").value = card.options;
      element.querySelector(".answered").hidden = !isAnswered(card);
      element.ariaLabel = name;
      return element;
    }),
  );
  byId("summary").textContent = say("summary", { kept, dropped: cards.length - kept });
  byId("spared").hidden = true;
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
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
    copy: () => done(cards.toSpliced(at + 1, 0, { ...card, item: {} })),
    forget: () => change(cards.with(at, { ...card, item: {} }), at, "select"),
    earlier: () => done(...moved(at, at - 1)),
    later: () => done(...moved(at, at + 1)),
    crop: () =>
      crop(images[card.page], card, (boxes, toEveryItem) => {
        if (toEveryItem) applyToAll(card, boxes, done);
        else done(cards.toSpliced(at, 1, ...recut(card, boxes)));
      }),
  };
  actions[action]();
});
list.addEventListener("change", (event) => {
  const at = placeOf(event);
  change(cards.with(at, { ...cards[at], options: Number(event.target.value), hasOwnOptions: true }), at, "select");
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
  const options = Number(event.target.value);
  change(cards.map((card) => (card.hasOwnOptions ? card : { ...card, options })));
  usualOptions = options;
});
byId("undo").addEventListener("click", () => travel(past, future));
byId("redo").addEventListener("click", () => travel(future, past));
