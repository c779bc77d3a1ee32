// The preview's rows, a page at a time, and the author's replies to their questions.

import { ask, form } from "./import-requests.js";
import { byId, setup } from "./scan-page.js";

// By row, then by doubt. A row is named by its content, so these outlive a mended file.
export const replies = {};

const list = byId("cards");
let preview = null;
let groups = new Map();
const singly = new Set(); // A reply to many leaves alone those given one by one, perhaps on another page.
let page = 0;
let drawing = 0;

function reply(row, doubt, choice) {
  (replies[row] ??= {})[doubt] = choice;
}

const chosen = ({ dataset }) => replies[dataset.row]?.[dataset.doubt] ?? dataset.default;

function othersLike({ dataset }) {
  return (groups.get(dataset.group) ?? []).filter(({ row, name }) => !singly.has(row + name) && row + name !== dataset.row + dataset.doubt);
}

function showReplies() {
  for (const doubt of list.querySelectorAll(".doubt")) {
    for (const radio of doubt.querySelectorAll("input")) radio.checked = radio.value === chosen(doubt);
    const [button, count] = [doubt.querySelector("button"), othersLike(doubt).length];
    button.querySelector("span").textContent = `(${count})`;
    button.hidden = !count;
    button.disabled = !chosen(doubt);
  }
}

function complete(cards) {
  for (const image of cards.querySelectorAll("img")) image.src = preview.plates[image.getAttribute("src").split(",")[1]];
  for (const card of cards.children) card.querySelector(".held").hidden = !preview.held.includes(card.dataset.place);
}

function showPagers(pages) {
  const range = (at) => `${at * setup.atOnce + 1}–${Math.min((at + 1) * setup.atOnce, preview.cards.length)}`;
  for (const pager of document.querySelectorAll(".pager")) {
    pager.hidden = pages < 2;
    const options = Array.from({ length: pages }, (_, at) => new Option(`${range(at)} / ${preview.cards.length}`, at, false, at === page));
    pager.querySelector("select").replaceChildren(...options);
    for (const button of pager.querySelectorAll("button")) button.disabled = !options[page + Number(button.value)];
  }
}

async function draw(wanted) {
  const mine = ++drawing;
  const pages = Math.ceil(preview.cards.length / setup.atOnce);
  const at = Math.max(Math.min(wanted, pages - 1), 0);
  const body = new FormData();
  body.append("page", new Blob([`{"cards":[${preview.cards.slice(at * setup.atOnce, (at + 1) * setup.atOnce)}]}`]));
  list.ariaBusy = true;
  try {
    const { html } = await ask(form.dataset.cards, body);
    if (mine !== drawing) return;
    const drawn = document.createElement("template");
    drawn.innerHTML = html;
    complete(drawn.content);
    const focused = list.contains(document.activeElement) && document.activeElement.id;
    list.replaceChildren(drawn.content);
    showReplies();
    if (focused) byId(focused)?.focus({ preventScroll: true });
    page = at;
  } finally {
    if (mine === drawing) {
      list.ariaBusy = false;
      showPagers(pages);
    }
  }
}

export async function showCards(fresh) {
  preview = fresh;
  const asked = preview.cards.map((text) => JSON.parse(text)).flatMap(({ row, questions }) => questions.map((one) => ({ row, ...one })));
  groups = new Map(asked.map(({ group }) => [group, []]));
  for (const one of asked) groups.get(one.group).push(one);
  await draw(page);
}

export function clearCards() {
  drawing++;
  page = 0;
  list.replaceChildren();
  for (const pager of document.querySelectorAll(".pager")) pager.hidden = true;
}

export function watchCards({ onReply, onFailure }) {
  list.addEventListener("change", ({ target }) => {
    const { row, doubt } = target.closest(".doubt").dataset;
    reply(row, doubt, target.value);
    singly.add(row + doubt);
    showReplies();
    onReply();
  });
  list.addEventListener("click", ({ target }) => {
    const doubt = target.closest("button")?.closest(".doubt");
    if (!doubt) return;
    const choice = chosen(doubt);
    reply(doubt.dataset.row, doubt.dataset.doubt, choice);
    for (const { row, name } of othersLike(doubt)) reply(row, name, choice);
    showReplies();
    onReply();
  });
  const turn = (wanted) => draw(wanted).then(() => byId("first-pager").scrollIntoView({ block: "nearest" }), onFailure);
  for (const pager of document.querySelectorAll(".pager")) {
    pager.addEventListener("change", ({ target }) => turn(Number(target.value)));
    for (const button of pager.querySelectorAll("button")) button.addEventListener("click", () => turn(page + Number(button.value)));
  }
}
