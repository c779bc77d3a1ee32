// The work in hand and its history. It lives in this page's memory and nowhere else: the order
// in which options were made would hint at the answer.
import { layerOf } from "./composer-figures.js";
import { setup } from "./composer-page.js";

export const CELLS = 8;
const FIRST_OPTIONS = 6;

function opened() {
  if (!setup.spec) return Array(CELLS + FIRST_OPTIONS).fill([]);
  const { cells, options } = JSON.parse(setup.spec);
  return [...cells, ...options].map((cell) => cell.layers.map(layerOf));
}

// `squares` is the eight cells and then the options; `layout` names the selected layer.
export const work = { squares: opened(), at: 0, layout: null, clipboard: null };
export const history = { past: [], future: [] };
const atFirst = JSON.stringify(work.squares);

export const options = () => work.squares.slice(CELLS);
export const selectedCell = () => work.squares[work.at];
export const selectedLayer = () => selectedCell().find((one) => one.layout === work.layout) ?? selectedCell()[0];
export const isUntouched = () => JSON.stringify(work.squares) === atFirst;

export function spec() {
  const cells = work.squares.map((layers) => ({ layers }));
  return JSON.stringify({ cells: cells.slice(0, CELLS), options: cells.slice(CELLS) });
}

const snapshot = () => ({ squares: work.squares, at: work.at, layout: work.layout });

export function change(squares) {
  if (JSON.stringify(squares) === JSON.stringify(work.squares)) return;
  history.past.push(snapshot());
  history.future.length = 0;
  work.squares = squares;
}

export function put(cell, where = (at) => at === work.at) {
  change(work.squares.map((old, at) => (where(at) ? cell : old)));
}

function travel(from, to) {
  if (!from.length) return;
  to.push(snapshot());
  Object.assign(work, from.pop());
}

export const undo = () => travel(history.past, history.future);
export const redo = () => travel(history.future, history.past);
