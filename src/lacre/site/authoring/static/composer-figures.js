// Edits to a cell's spec that always leave it valid. A cell here is its list of layers.
import { vocabulary } from "./composer-page.js";

const FIRST = { layout: "single", shape: "circle", size: "large", fill: "white", rotation: 0, count: 1, positions: [] };
const FIRST_POSITIONS = { quad: [0, 2], grid: [0, 4, 6, 8], lines: [0, 2, 5], rosette: [0, 2, 4, 6], ring: [0, 2, 4, 6] };

export const upTo = (count) => [...Array(count).keys()];

// The nearest valid layer, with its fields in one order so that equal layers are equal as JSON.
export function layerOf(wanted) {
  const layer = { ...FIRST, ...wanted };
  if (layer.layout === "lines") Object.assign(layer, { shape: "line", size: "large", fill: "black" });
  else if (layer.shape === "line") layer.shape = FIRST.shape;
  if (!vocabulary.rotations[layer.shape].includes(layer.rotation)) layer.rotation = 0;
  if (layer.layout !== "cluster") layer.count = 1;
  const offered = upTo(vocabulary.positions[layer.layout] ?? 0);
  const kept = offered.filter((at) => layer.positions.includes(at));
  layer.positions = kept.length ? kept : (FIRST_POSITIONS[layer.layout] ?? []);
  return layer;
}

export function changed(layer, field, value) {
  const wanted = { ...layer, [field]: value };
  if (field === "layout" && value === "cluster" && layer?.layout !== value) wanted.count = 3;
  if (field === "count" && (value > 1 || layer?.layout === "cluster")) wanted.layout = "cluster";
  return layerOf(wanted);
}

export function replaced(cell, old, layer) {
  const depth = (one) => vocabulary.layouts.indexOf(one.layout);
  return [...cell.filter((one) => one !== old), layer].sort((a, b) => depth(a) - depth(b));
}

function layoutsBeside(layers) {
  const taken = layers.map((layer) => layer.layout);
  const fits = (layout) =>
    vocabulary.companions.some((group) => [...taken, layout].every((one) => group.includes(one)));
  return vocabulary.layouts.filter((layout) => !taken.length || (!taken.includes(layout) && fits(layout)));
}

// The cell with one more layer, and that layer's layout; or null if none would show.
export function withAnotherLayer(cell) {
  if (!cell.length) return null;
  // A lone figure fills the cell, so it becomes a frame for the newcomer.
  const base = cell[0].layout === "single" ? [changed(cell[0], "layout", "frame")] : cell;
  const layout = layoutsBeside(base).at(-1);
  if (!layout) return null;
  const look = layout === "core" ? { size: "medium", fill: "black" } : {};
  return { cell: replaced(base, null, layerOf({ layout, ...look })), layout };
}

// The values that each field of this layer may take. A blank cell has no layer yet.
export function choices(cell, layer) {
  const { layout, shape } = layer ?? FIRST;
  const shaped = layout !== "lines";
  return {
    layout: layoutsBeside(cell.filter((one) => one !== layer)),
    shape: shaped ? vocabulary.shapes : [],
    fill: shaped ? vocabulary.fills : [],
    size: shaped ? vocabulary.sizes : [],
    rotation: vocabulary.rotations[shape].length > 1 ? vocabulary.rotations[shape] : [],
    count: ["single", "cluster"].includes(layout) ? upTo(9).map((n) => n + 1) : [],
    positions: upTo(vocabulary.positions[layout] ?? 0),
  };
}

// What choosing a value does to the layer. A position is switched on or off.
export function picked(layer, field, value) {
  if (field !== "positions") return changed(layer, field, value);
  const others = layer.positions.filter((at) => at !== value);
  if (!others.length) return layer;
  return changed(layer, field, layer.positions.includes(value) ? others : [...others, value]);
}
