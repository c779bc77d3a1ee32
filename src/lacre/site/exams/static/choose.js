// A draft's items in order, and those left out. The form sends only each item's place.

const byId = (id) => document.getElementById(id);
const form = byId("choice");
let held = null; // the card that was pressed or is being dragged
let touched = document.querySelector("main [role=alert]") !== null; // a refused order is unsaved too
let leaving = false;

const placed = () => [...byId("order").children];
const placeOf = (card) => card.querySelector("input");
const say = (wording, number) => (byId("said").textContent = wording.replace("{number}", number));

function hold(card) {
  held = card;
  for (const one of placed()) one.querySelector(".pick").ariaPressed = one === card;
  for (const pick of byId("spare").querySelectorAll(".pick")) pick.ariaPressed = null;
  say(card ? form.dataset.held : "", placed().indexOf(card) + 1);
}

// `at` counts from 0 among the other cards. Without it, the card is left out.
function move(card, at) {
  const focused = document.activeElement;
  const others = placed().filter((one) => one !== card);
  if (at === undefined) byId("spare").prepend(card);
  else byId("order").insertBefore(card, others[Math.max(0, at)] ?? null);
  placeOf(card).value = "";
  placed().forEach((one, index) => (placeOf(one).value = index + 1));
  // Once an item that it names is put back, the question about deleting is no longer the right one.
  if (byId("delete")?.value.includes(placeOf(card).name)) byId("doomed").remove();
  touched = true;
  hold(null);
  say(at === undefined ? form.dataset.left : form.dataset.moved, placeOf(card).value);
  focused.focus();
}

// Focus stays in the list that was being worked through, so that the page does not jump.
function transfer(card, at, action) {
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  document.activeElement.blur();
  move(card, at);
  (neighbour?.querySelector(`[data-do=${action}]`) ?? card.querySelector(".pick")).focus({ preventScroll: true });
}

// Any number will do, so 2.5 goes between 2 and 3.
function moveToTyped(card) {
  const [now, wanted] = [placed().indexOf(card) + 1, placeOf(card).valueAsNumber];
  if (Number.isNaN(wanted)) return now && move(card);
  const at = (now && wanted > now ? Math.floor(wanted) : Math.ceil(wanted)) - 1;
  if (wanted !== now || !now) move(card, at);
}

function press(card, action) {
  const at = placed().indexOf(card);
  if (at < 0) transfer(card, Infinity, action);
  else if (action === "leave") transfer(card, undefined, action);
  else if (action !== "pick") move(card, action === "earlier" ? at - 1 : at + 1);
  else if (held && held !== card) move(held, at);
  else hold(held ? null : card);
}

function listen(list) {
  const cardOf = (event) => event.target.closest("li");
  list.addEventListener("click", (event) => {
    const action = event.target.closest("[data-do]")?.dataset.do;
    // The second half of a double click falls on whichever card has slid under the pointer.
    if (action && event.detail < 2) press(cardOf(event), action);
  });
  list.addEventListener("change", (event) => moveToTyped(cardOf(event)));
  list.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hold(null);
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    moveToTyped(cardOf(event));
  });
  list.addEventListener("dragstart", (event) => (held = cardOf(event)));
  list.addEventListener("dragend", () => held && hold(null));
}

function start() {
  [byId("order"), byId("spare")].forEach(listen);
  byId("order").addEventListener("dragover", (event) => event.preventDefault());
  byId("order").addEventListener("drop", (event) => {
    event.preventDefault();
    const at = placed().indexOf(event.target.closest("li"));
    if (held) move(held, at < 0 ? Infinity : at);
  });
  byId("take-all").addEventListener("click", () => {
    for (const card of [...byId("spare").children]) move(card, Infinity);
  });
  form.addEventListener("submit", () => (leaving = true));
  form.addEventListener("unsent", () => (leaving = false));
  byId("cancel").addEventListener("click", () => (leaving = true));
  addEventListener("pageshow", () => (leaving = false));
  addEventListener("beforeunload", (event) => {
    const order = placed().map((card) => placeOf(card).name);
    if (touched && !leaving && order.join(" ") !== form.elements.shown.value) event.preventDefault();
  });
  hold(null);
}

if (form) start();
