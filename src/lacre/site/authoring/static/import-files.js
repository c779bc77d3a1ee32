// The chosen files, as copies in memory: a browser reads a file anew each time that it sends it,
// and one that was saved again meanwhile would be refused, or sent with other bytes.

const originals = new WeakMap();

// With copies in the input, choosing the same file again counts as a change, too.
export async function hold(input) {
  const chosen = [...input.files];
  if (chosen.every((file) => originals.has(file))) return;
  const copies = new DataTransfer();
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Unreadable(file.name)));
    const copy = new File([bytes], file.name);
    originals.set(copy, file);
    copies.items.add(copy);
  }
  if (input.files[0] === chosen[0]) input.files = copies.files;
}

export class Unreadable extends Error {}

// The first of these copies whose file has been saved again. One that is gone has no newer version.
export async function firstOutdated(copies) {
  for (const copy of copies.filter((file) => originals.has(file))) {
    try {
      const [then, now] = await Promise.all([copy, originals.get(copy)].map(bytesOf));
      if (!areEqual(then, now)) return copy;
    } catch (error) {
      if (error.name !== "NotFoundError") return copy;
    }
  }
  return null;
}

const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());

function areEqual(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return at === one.length && at === other.length;
}
