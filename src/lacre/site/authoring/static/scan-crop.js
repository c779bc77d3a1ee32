// The dialog that crops a page and splits it into a grid.

import { WHOLE, draw, isLargeEnough, split } from "./scan-cuts.js";
import { byId } from "./scan-page.js";

const dialog = byId("crop");
const form = dialog.querySelector("form");
const canvas = dialog.querySelector("canvas");
const fault = dialog.querySelector(".fault");
const fields = form.elements;
let page = null;
let anchor = null;

function setBox([left, top, right, bottom]) {
  for (const [name, share] of Object.entries({ left, top, right: 1 - right, bottom: 1 - bottom })) {
    fields[name].value = Math.round(share * 1000) / 10;
  }
}

function boxes() {
  const trim = (name) => fields[name].value / 100;
  const parts = (name) => Math.min(6, Math.max(1, Math.floor(fields[name].value)));
  const box = [trim("left"), trim("top"), 1 - trim("right"), 1 - trim("bottom")];
  return split(box, parts("columns"), parts("rows"));
}

function paint() {
  draw(canvas, page.image, { turn: page.turn, box: WHOLE }, 1000);
  const { width, height } = canvas;
  const kept = new Path2D();
  for (const [left, top, right, bottom] of boxes()) {
    kept.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
  }
  const outside = new Path2D(kept);
  outside.rect(0, 0, width, height);
  const pen = canvas.getContext("2d");
  Object.assign(pen, { fillStyle: "rgb(30 20 15 / 55%)", strokeStyle: "#c63a3f", lineWidth: 3 });
  pen.fill(outside, "evenodd");
  pen.stroke(kept);
  fault.hidden = true;
}

function pointer(event) {
  const frame = canvas.getBoundingClientRect();
  const within = (share) => Math.min(1, Math.max(0, share));
  return [
    within((event.clientX - frame.left) / frame.width),
    within((event.clientY - frame.top) / frame.height),
  ];
}

canvas.addEventListener("pointerdown", (event) => {
  anchor = pointer(event);
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!anchor) return;
  const [[x0, y0], [x1, y1]] = [anchor, pointer(event)];
  setBox([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  paint();
});
canvas.addEventListener("lostpointercapture", () => (anchor = null));
form.addEventListener("input", paint);

// Calls `apply(boxes, toEveryItem)` unless the dialog is cancelled.
export function crop(image, cut, apply) {
  page = { image, turn: cut.turn };
  setBox(cut.box);
  fields.columns.value = fields.rows.value = 1;
  form.onsubmit = (event) => {
    if (!event.submitter.value) return;
    fault.hidden = isLargeEnough(boxes()[0]);
    if (!fault.hidden) return event.preventDefault();
    dialog.close();
    apply(boxes(), event.submitter.value === "all");
  };
  paint();
  dialog.showModal();
}
