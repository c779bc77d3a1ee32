// The matrix composer: its squares, its commands and its keys.
import { paint } from "./composer-drawings.js";
import { choices, picked, replaced, withAnotherLayer } from "./composer-figures.js";
import { byId, element, optionLabel, say, vocabulary, worded, words } from "./composer-page.js";
import { describe, showPickers } from "./composer-pickers.js";
import { offerAnswers } from "./composer-sealing.js";
import { CELLS, change, history, options, put, redo, selectedCell, selectedLayer, undo, work } from "./composer-work.js";

const squares = [];

const nameOf = (at) =>
  at < CELLS ? worded(words.cell, { number: at + 1 }) : worded(words.option, { label: optionLabel(at - CELLS) });

function addSquare() {
  const at = squares.length;
  const square = element("button", { className: "square", id: `square-${at}` }, element("img", { alt: "" }), element("span"));
  square.addEventListener("click", () => run(() => (work.at = at), true));
  (at < CELLS ? byId("grid").lastElementChild : byId("add-option")).before(square);
  squares.push(square);
}

function show() {
  while (squares.length < work.squares.length) addSquare();
  while (squares.length > work.squares.length) squares.pop().remove();
  squares.forEach((square, at) => {
    paint(square.firstChild, work.squares[at]);
    square.lastChild.textContent = at < CELLS ? "" : optionLabel(at - CELLS);
    square.tabIndex = at === work.at ? 0 : -1;
    square.setAttribute("aria-pressed", at === work.at);
    square.setAttribute("aria-label", `${nameOf(at)}: ${describe(work.squares[at])}`);
  });
  const cell = selectedCell();
  byId("selected").textContent = nameOf(work.at);
  byId("undo").disabled = !history.past.length;
  byId("redo").disabled = !history.future.length;
  byId("paste").disabled = !work.clipboard;
  byId("clear").disabled = !cell.length;
  byId("add-layer").disabled = !withAnotherLayer(cell);
  byId("remove-layer").hidden = cell.length < 2;
  byId("spread").hidden = work.at >= CELLS;
  byId("remove-option").hidden = work.at < CELLS;
  byId("remove-option").disabled = options().length <= vocabulary.fewestOptions;
  byId("add-option").hidden = options().length >= vocabulary.mostOptions;
  showPickers(cell, selectedLayer());
  offerAnswers();
}

// Focus follows the selection, and falls back on it when the control in use goes away.
function run(command, follow = squares.includes(document.activeElement)) {
  command();
  show();
  const focused = document.activeElement;
  if (follow) squares[work.at].focus();
  else if (focused === document.body || focused.disabled || !focused.offsetParent) {
    squares[work.at].focus({ preventScroll: true });
  }
}

function pick(field, value) {
  const old = selectedLayer();
  const layer = picked(old, field, value);
  if (layer === old) say(words.lastPosition);
  put(replaced(selectedCell(), old, layer));
  work.layout = layer.layout;
}

function step(field, by) {
  const values = choices(selectedCell(), selectedLayer())[field];
  if (!values.length) return;
  const now = values.indexOf(selectedLayer()?.[field]);
  pick(field, values.at(now < 0 ? Math.min(by, 0) : (now + by) % values.length));
}

// To the nearest square that way on the screen, wherever the options have been laid out.
function move([dx, dy]) {
  const from = squares[work.at].getBoundingClientRect();
  const costs = squares.map((square) => {
    const to = square.getBoundingClientRect();
    const [x, y] = [(to.left + to.right - from.left - from.right) / 2, (to.top + to.bottom - from.top - from.bottom) / 2];
    const ahead = x * dx + y * dy;
    return ahead > from.width / 2 ? ahead + 3 * Math.abs(x * dy + y * dx) : Infinity;
  });
  if (Math.min(...costs) < Infinity) work.at = costs.indexOf(Math.min(...costs));
}

const spread = (where) => put(selectedCell(), (at) => at < CELLS && where(at));

// By the id of the button that gives each.
const commands = {
  undo,
  redo,
  copy() {
    work.clipboard = selectedCell();
    say(worded(words.copied, { name: nameOf(work.at) }));
  },
  paste: () => work.clipboard && put(work.clipboard),
  clear: () => put([]),
  "to-row": () => spread((at) => Math.floor(at / 3) === Math.floor(work.at / 3)),
  "to-column": () => spread((at) => at % 3 === work.at % 3),
  "to-all": () => spread(() => true),
  "add-layer"() {
    const { cell, layout } = withAnotherLayer(selectedCell());
    put(cell);
    work.layout = layout;
  },
  "remove-layer": () => put(selectedCell().filter((layer) => layer !== selectedLayer())),
  "add-option"() {
    change([...work.squares, []]);
    work.at = work.squares.length - 1;
  },
  "remove-option"() {
    change(work.squares.filter((_, at) => at !== work.at));
    work.at = Math.min(work.at, work.squares.length - 1);
  },
};

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const STEPS = { s: "shape", f: "fill", z: "size", r: "rotation", l: "layout" };

function commandFor(event) {
  const key = event.key.toLowerCase();
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) {
    const cut = () => [commands.copy(), commands.clear()];
    return { c: commands.copy, x: cut, v: commands.paste, y: redo, z: event.shiftKey ? redo : undo }[key];
  }
  if (key in ARROWS) return squares.includes(event.target) && (() => move(ARROWS[key]));
  if (key in STEPS) return () => step(STEPS[key], event.shiftKey ? -1 : 1);
  if (key === "delete" || key === "backspace") return commands.clear;
  return choices(selectedCell(), selectedLayer()).count.includes(Number(key)) && (() => pick("count", Number(key)));
}

byId("composer").addEventListener("keydown", (event) => {
  const command = commandFor(event);
  if (command) run(command);
  else if (event.key === "Escape") squares[work.at].focus();
  else if (event.key === "Enter" && squares.includes(event.target)) {
    const picker = byId("pickers").querySelector(".picker-shape, .picker-positions");
    (picker.querySelector(":checked") ?? picker.querySelector("input")).focus();
  } else return;
  event.preventDefault();
});

byId("inspector").addEventListener("change", ({ target }) => {
  const value = JSON.parse(target.value);
  run(() => (target.name === "layer" ? (work.layout = value) : pick(target.name, value)));
});
for (const [id, command] of Object.entries(commands)) {
  // The second half of a double click would remove whatever took the place of the first.
  byId(id).addEventListener("click", ({ detail }) => (detail > 1 && id.startsWith("remove-")) || run(command));
}
byId("labels").addEventListener("change", show);
show();
