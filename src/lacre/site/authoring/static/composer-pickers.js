// The pickers: ordinary radio buttons and checkboxes, each wearing a picture of its value.
import { paint, prepare } from "./composer-drawings.js";
import { choices, layerOf, picked, replaced } from "./composer-figures.js";
import { byId, element, names, setup, worded, words } from "./composer-page.js";

const PAUSE_MS = 150;
let pause;

function nameOf(field, value) {
  if (field === "rotation") return worded(words.degrees, { degrees: value });
  if (field === "positions") return worded(words.position, { number: value + 1 });
  return names[value] ?? String(value);
}

export function describe(cell) {
  const parts = ({ layout, shape, size, fill, rotation, count, positions }) => [
    names[layout],
    count > 1 && count,
    ...(layout === "lines" ? [] : [names[shape], names[size], names[fill]]),
    rotation && nameOf("rotation", rotation),
    ...positions.map((at) => nameOf("positions", at)),
  ];
  return cell.map((layer) => parts(layer).filter(Boolean).join(", ")).join("; ") || words.blank;
}

// Drawn large and plain, since the layer itself may be too small to read on a button.
function sample(layer, field, value) {
  if (field === "layout") {
    const [shape, fill] = { rosette: ["drop", "black"], frame: ["square", "white"] }[value] ?? ["circle", "black"];
    return layerOf({ layout: value, shape, fill, count: 5, size: value === "core" ? "medium" : "large" });
  }
  if (field === "count") return layerOf({ layout: "cluster", count: value, fill: "black", size: "medium" });
  if (field === "positions") return layerOf({ ...layer, size: "large", fill: "black", positions: [value] });
  return layerOf({ shape: layer?.shape ?? "circle", fill: field === "fill" ? value : "grey", [field]: value });
}

function choice(field, value, picture, checked, caption) {
  const title = nameOf(field, value);
  const type = field === "positions" ? "checkbox" : "radio";
  const input = element("input", { type, name: field, id: `${field}-${value}`, checked });
  input.value = JSON.stringify(value);
  input.setAttribute("aria-label", title);
  const image = element("img", { alt: "" });
  paint(image, [picture]);
  return element("label", { className: "choice", title }, input, image, ...(caption ? [title] : []));
}

function picker(field, values, layer) {
  const isOn = (value) => [layer?.[field]].flat().includes(value);
  const buttons = values.map((value) => choice(field, value, sample(layer, field, value), isOn(value), field === "layout"));
  const chosen = element("span", { className: "muted" }, (field !== "layout" && names[layer?.[field]]) || "");
  const arrangement = field === "positions" ? `places places-${values.length}` : "";
  return element(
    "fieldset",
    { className: `picker-${field}` },
    element("legend", {}, setup.legends[field], " ", chosen),
    element("div", { className: `choices ${arrangement}` }, ...buttons),
  );
}

export function showPickers(cell, layer) {
  const offered = Object.entries(choices(cell, layer)).filter(([, values]) => values.length);
  const layers = cell.map((one) => choice("layer", one.layout, one, one === layer, true));
  const focused = document.activeElement.id;
  byId("layers").replaceChildren(...layers);
  byId("layers").hidden = cell.length < 2;
  byId("pickers").replaceChildren(...offered.map(([field, values]) => picker(field, values, layer)));
  byId(focused)?.focus({ preventScroll: true });

  // Whatever one more click could make is fetched now, so that the click shows at once.
  const next = ([field, values]) => values.map((value) => replaced(cell, layer, picked(layer, field, value)));
  clearTimeout(pause);
  pause = setTimeout(() => prepare(offered.flatMap(next)), PAUSE_MS);
}
