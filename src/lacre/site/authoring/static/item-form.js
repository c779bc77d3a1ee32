// The item form: previews, and sealing. The answer is in its fields alone, and only until the site takes it.

import { askingFields, isWritten } from "./item-asking.js";
import { asBody, imagesArrived, labelOf, options, plates } from "./item-draft.js";
import { form, post, report, token } from "./item-requests.js";
import { byId } from "./scan-page.js";
import { watchWriting } from "../web/written.js";

const answers = [byId("first"), byId("second")];
const [spellings, testLanguage] = [byId("spellings"), byId("test-language")];
const languageField = () => ["test-language", testLanguage.value];
const spellingsField = () => ["spellings", spellings.closest("[hidden]") ? "" : spellings.value];

function watched(id, more) {
  const [input, output] = [byId(id), byId(`${id}-reading`)];
  const fields = () => [...askingFields(), languageField(), ...more()];
  return { input, ...watchWriting(input, output, { address: output.dataset.address, csrf: token, fields }) };
}

const writings = ["first", "second"].map((name) => ({ name, ...watched(`${name}-written`, () => []) }));
const trial = watched("trial", () => [["first", writings[0].input.value], spellingsField()]);

function readAgain() {
  for (const { refresh } of isWritten() ? [...writings, trial] : []) refresh();
}

let listed = [];
let newerVersion = null;
let presentation = "standard";
let [latest, timer, isUnsaved] = [0, 0, false];

async function preview() {
  const [turn, isVision] = [++latest, presentation === "vision"];
  byId("preview").ariaBusy = "true";
  try {
    const { html } = await post(form.dataset[presentation], asBody({ withImages: isVision }));
    if (turn !== latest) return;
    const inert = Object.assign(document.createElement("template"), { innerHTML: html });
    for (const image of inert.content.querySelectorAll("img[src^='#']")) {
      const [kind, number] = image.getAttribute("src").split("-");
      image.src = (kind === "#plate" ? plates[number - 1] : options[number]?.image)?.url ?? "data:,";
    }
    const focused = byId("preview").querySelector(":focus")?.id;
    byId("preview").replaceChildren(inert.content);
    byId(focused)?.focus({ preventScroll: true });
    report("preview-fault");
  } catch (fault) {
    if (turn === latest) report("preview-fault", fault.message);
    if (fault.wait) setTimeout(() => turn === latest && preview(), fault.wait);
  }
  if (turn === latest) byId("preview").ariaBusy = "false";
}

function present(chosen) {
  presentation = chosen;
  for (const name of ["standard", "vision"]) byId(`show-${name}`).ariaPressed = String(name === chosen);
  byId("vision-hint").hidden = chosen !== "vision";
  clearTimeout(timer);
  preview();
}

// An answer chosen before the options changed may no longer be the one meant, so it is dropped.
function listAnswers({ forgetting = false } = {}) {
  const isAsListed = listed.every(({ text, image }, place) => text === options[place]?.text && image === options[place].image);
  listed = options.map((option) => ({ ...option }));
  for (const list of answers) {
    const kept = isAsListed && !forgetting ? list.value : "";
    const entries = options.map(({ text }, place) => {
      const excerpt = byId("drawn").checked ? "" : text.trim().slice(0, 40);
      return new Option([labelOf(place), excerpt].filter(Boolean).join(" · "), place);
    });
    list.replaceChildren(new Option("—", ""), ...entries);
    list.value = kept;
  }
}

function forgetAnswers() {
  listAnswers({ forgetting: true });
  spellings.value = "";
  for (const { input, refresh } of [...writings, trial]) {
    input.value = "";
    refresh();
  }
}

function restoreAnswers(body) {
  for (const field of answers) field.value = isWritten() ? "" : body.get(field.id);
  spellings.value = body.get("spellings");
  for (const { name, input, refresh } of isWritten() ? writings : []) {
    input.value = body.get(name);
    refresh();
  }
}

function showWayOn({ link, wording, version }) {
  byId("in-the-way").hidden = !link;
  if (link) Object.assign(byId("in-the-way").firstElementChild, { href: link, textContent: wording });
  if (!version) return;
  // Leave to replace one version is not leave to replace the next.
  newerVersion = version;
  byId("replace-newer").checked = false;
  byId("newer").hidden = false;
}

async function seal(event) {
  event.preventDefault();
  if (form.inert) return;
  form.inert = true; // whatever was typed now would not be sealed
  report("seal-fault");
  await imagesArrived();
  const body = asBody({ withImages: true });
  if (isWritten()) for (const { name, input } of writings) body.append(name, input.value);
  else for (const list of answers) body.append(list.id, list.value);
  body.append(...spellingsField());
  body.append(...languageField());
  forgetAnswers();
  // The replies on show count, defaults too: a version sealed since could change what is assumed.
  for (const { name, value } of byId("preview").querySelectorAll("input:checked")) body.set(name, value);
  body.append("pool", form.elements.pool?.value ?? "");
  if (byId("warranted").checked) body.append("warranted", "on");
  if (form.dataset.editing) body.append("version", byId("replace-newer").checked ? newerVersion : form.dataset.version);
  try {
    const { next } = await post(location.pathname, body);
    isUnsaved = false;
    // The form leaves the history, since the order in which it lists the options is a clue.
    location.replace(next);
  } catch (fault) {
    form.inert = false;
    report("seal-fault", fault.message);
    showWayOn(fault.cause ?? {});
    if (fault.wait) restoreAnswers(body);
    (fault.wait ? byId("seal") : isWritten() ? writings[0].input : answers[0]).focus();
  }
}

form.addEventListener("input", (event) => {
  if (event.target !== form && event.target.closest(".card") === byId("seal").closest(".card")) return;
  isUnsaved = true;
  listAnswers();
  clearTimeout(timer);
  byId("preview").ariaBusy = "true";
  timer = setTimeout(() => {
    preview();
    readAgain();
  }, presentation === "vision" ? 1000 : 250);
});
testLanguage.addEventListener("input", readAgain);
for (const input of [writings[0].input, spellings]) input.addEventListener("input", () => trial.input.value && trial.refreshSoon());
// Enter asks for a verdict here, and must not seal the item.
trial.input.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), trial.refresh()));
form.addEventListener("submit", seal);
for (const name of ["standard", "vision"]) byId(`show-${name}`).onclick = () => present(name);
for (const moment of ["pagehide", "pageshow"]) addEventListener(moment, forgetAnswers);
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
listAnswers();
preview();
