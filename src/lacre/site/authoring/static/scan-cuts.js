// A cut is {page, turn, box}: a page turned clockwise, then cropped to [left, top, right, bottom]
// in shares of its sides. The server cuts the real plates from the same description.

export const WHOLE = [0, 0, 1, 1];
const SMALLEST = 0.02;

const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);
const overlap = (one, other) => one.map((side, at) => (at < 2 ? Math.max : Math.min)(side, other[at]));
export const isLargeEnough = ([left, top, right, bottom]) => Math.min(right - left, bottom - top) >= SMALLEST;

// The dialog rounds to thousandths.
export const isSameBox = (one, other) => one.every((side, at) => Math.abs(side - other[at]) < 0.0006);

// Whether a new crop only adjusts the margins of the old one, rather than framing another item.
export const framesSameItem = (one, other) => area(overlap(one, other)) > (2 / 3) * Math.max(area(one), area(other));

// The box that is to `to` as `box` is to `from`.
export function carried(box, from, to) {
  return box.map((side, at) => {
    const [start, end] = [at % 2, (at % 2) + 2];
    return to[start] + ((side - from[start]) / (from[end] - from[start])) * (to[end] - to[start]);
  });
}

// What `cells` keep of `box`, which is never anything outside it. If that would leave nothing, or a
// sliver, they were meant for a page of another layout, and the box stays as it is.
export function narrowed(box, cells) {
  const pieces = cells.map((cell) => [overlap(box, cell), cell]).filter(([piece]) => area(piece) > 0.001 * area(box));
  const isSound = ([piece, cell]) => isLargeEnough(piece) && area(piece) > Math.min(area(box), area(cell)) / 3;
  return pieces.length && pieces.every(isSound) ? pieces.map(([piece]) => piece) : [box];
}

export function turned(cut) {
  const [left, top, right, bottom] = cut.box;
  return { ...cut, turn: (cut.turn + 90) % 360, box: [1 - bottom, left, 1 - top, right] };
}

// The boxes of a grid, in reading order.
export function split([left, top, right, bottom], columns, rows) {
  const x = (column) => Math.min(1, left + ((right - left) * column) / columns);
  const y = (row) => Math.min(1, top + ((bottom - top) * row) / rows);
  return Array.from({ length: columns * rows }, (_, n) => {
    const [column, row] = [n % columns, Math.floor(n / columns)];
    return [x(column), y(row), x(column + 1), y(row + 1)];
  });
}

export function draw(canvas, image, { turn, box: [left, top, right, bottom] }, side) {
  const [width, height] = turn % 180 ? [image.height, image.width] : [image.width, image.height];
  const scale = side / Math.max(width * (right - left), height * (bottom - top));
  canvas.width = Math.max(1, width * (right - left) * scale);
  canvas.height = Math.max(1, height * (bottom - top) * scale);
  const pen = canvas.getContext("2d");
  pen.save();
  pen.imageSmoothingQuality = "high";
  pen.scale(scale, scale);
  pen.translate(width * (0.5 - left), height * (0.5 - top));
  pen.rotate((turn * Math.PI) / 180);
  pen.drawImage(image, -image.width / 2, -image.height / 2);
  pen.restore();
}
