// What an item asks for: options, or an answer written in some form. It knows nothing of the answer.

import { form } from "./item-requests.js";
import { byId, say, setup } from "./scan-page.js";

const FIELDS = ["kind", "variables", "positive", "unit", "figures"];
const [kind, list] = [byId("kind"), byId("parts")];
const control = (row, name) => row.querySelector(`[data-part=${name}]`);

export const isWritten = () => kind.value !== "choice";

/** As pairs, since each part repeats the names. */
export function askingFields() {
  const parts = [...list.children].flatMap((row) => FIELDS.map((name) => [`part-${name}`, control(row, name).value]));
  return [["kind", kind.value], ...parts];
}

function addPart(part = { kind: "number" }) {
  const row = byId("part-row").content.firstElementChild.cloneNode(true);
  for (const name of FIELDS) control(row, name).value = part[name] ?? "";
  row.querySelector(".remove").onclick = () => {
    row.remove();
    byId("add-part").focus();
    form.dispatchEvent(new Event("input"));
  };
  list.append(row);
  return row;
}

function draw() {
  const isList = ["tuple", "set"].includes(kind.value);
  const fewest = kind.value === "tuple" ? 2 : 1;
  while (list.children.length < fewest) addPart();
  [...list.children].forEach((row, place) => {
    const own = isList ? control(row, "kind").value : kind.value;
    row.hidden = !isList && (place > 0 || !row.querySelector(`[data-for=${own}]`));
    for (const group of row.querySelectorAll("[data-for]")) group.hidden = group.dataset.for !== (group.matches(".which") ? isList && "list" : own);
    row.querySelector(".place").textContent = say("part", { number: place + 1 });
    row.querySelector(".remove").disabled = list.children.length <= fewest;
  });
  for (const element of form.querySelectorAll("[data-when]")) element.hidden = !element.dataset.when.split(" ").some((one) => one === kind.value || (one === "written" && isWritten()));
  for (const answer of form.querySelectorAll(".twice :is(select, input)")) answer.disabled = Boolean(answer.closest("[hidden]"));
  byId("add-part").disabled = list.children.length >= setup.most.parts;
}

byId("add-part").onclick = () => {
  const row = addPart();
  form.dispatchEvent(new Event("input"));
  control(row, "kind").focus();
};
form.addEventListener("input", draw);
for (const part of setup.parts) addPart(part);
draw();
