// A cut is {page, turn, box}: a page turned clockwise, then cropped to [left, top, right, bottom]
// in shares of its sides. The server cuts the real plates from the same description.

export const WHOLE = [0, 0, 1, 1];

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
