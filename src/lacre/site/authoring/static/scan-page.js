// What the parts of the scan editor share: its set-up, its wording and its elements.

export const byId = (id) => document.getElementById(id);
export const setup = JSON.parse(byId("setup").textContent);

export function say(name, values = {}) {
  return setup.text[name].replace(/\{(\w+)\}/g, (_, place) => values[place]);
}
