// What an item asks for: options, or an answer written in some form. It knows nothing of the answer.

import { form } from "./item-requests.js";
import { byId, say, setup } from "./scan-page.js";

const VARIABLES = ["variables", "positive", "integers", "bounds"];
const FIELDS = ["kind", ...VARIABLES, "unit", "figures", "tolerance", "label", "shape"];
const OF_KIND = {
  number: ["tolerance"],
  expression: VARIABLES,
  quantity: ["unit", "figures", "tolerance"],
  text: [],
  interval: ["label", ...VARIABLES],
  equation: VARIABLES,
  matrix: ["shape", ...VARIABLES],
  ratio: VARIABLES,
};
const NEED_VARIABLES = ["expression", "equation"];
const [kind, list] = [byId("kind"), byId("parts")];
const control = (row, name) => row.querySelector(`[data-part=${name}]`);

export const isWritten = () => kind.value !== "choice";

const isList = () => ["tuple", "set"].includes(kind.value);
const kindOf = (row) => (isList() ? control(row, "kind").value : kind.value);

/** The fields that a row shows, and what else of it is marked `data-for`. */
function shownIn(row) {
  const own = OF_KIND[kindOf(row)] ?? [];
  if (!isList()) return row === list.firstElementChild ? [...own, "unknown"] : [];
  const labelled = list.children.length > 1 ? ["label"] : [];
  return ["list", "kind", ...labelled, ...own.filter((name) => name !== "tolerance")];
}

/** As pairs, since each part repeats the names. What is out of sight goes blank. */
export function askingFields() {
  const parts = [...list.children].flatMap((row) => FIELDS.map((name) => [`part-${name}`, shownIn(row).includes(name) ? control(row, name).value : ""]));
  return [["kind", kind.value], ...parts];
}

function addPart(part = { kind: "number" }) {
  const row = byId("part-row").content.firstElementChild.cloneNode(true);
  for (const name of FIELDS) control(row, name).value = part[name] ?? "";
  row.querySelector("details").open = VARIABLES.some((name) => part[name]);
  row.querySelector(".remove").onclick = () => {
    row.remove();
    byId("add-part").focus();
    form.dispatchEvent(new Event("input"));
  };
  list.append(row);
  return row;
}

function draw() {
  const fewest = kind.value === "tuple" ? 2 : 1;
  while (list.children.length < fewest) addPart();
  [...list.children].forEach((row, place) => {
    const [shown, variables] = [shownIn(row), row.querySelector("details")];
    row.hidden = !shown.length;
    for (const element of row.querySelectorAll("[data-for]")) element.hidden = !shown.includes(element.dataset.for);
    const needsThem = NEED_VARIABLES.includes(kindOf(row));
    const isFilled = VARIABLES.some((name) => control(row, name).value);
    if (needsThem !== variables.firstElementChild.hidden) variables.open = needsThem || isFilled;
    variables.firstElementChild.hidden = needsThem;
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
