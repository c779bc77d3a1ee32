// The preview and the one request that carries the answer.
import { byId, element, optionLabel, post, setup, worded, words } from "./composer-page.js";
import { isUntouched, options, spec } from "./composer-work.js";

const answers = [byId("first"), byId("second")];
let offered = "";
let sealed = false;

// An answer chosen before the options changed may no longer be the one meant, so it is dropped.
export function offerAnswers() {
  const now = JSON.stringify([options(), optionLabel(0)]);
  if (now === offered) return;
  offered = now;
  for (const select of answers) {
    select.replaceChildren(new Option("", ""), ...options().map((_, at) => new Option(optionLabel(at), at)));
  }
}

// The server refuses equal options too, but by number rather than by the label on this page.
function twins() {
  const keys = options().map((cell) => JSON.stringify(cell));
  const other = keys.findIndex((key, at) => keys.indexOf(key) < at);
  if (other < 0) return null;
  return { fault: worded(words.alike, { one: optionLabel(keys.indexOf(keys[other])), other: optionLabel(other) }) };
}

async function send(button, url, fields) {
  if (button.ariaBusy === "true") return {};
  button.ariaBusy = "true";
  byId("fault").hidden = true;
  const reply = twins() ?? (await post(url, { ...fields, spec: spec() }));
  if (!reply.next) button.ariaBusy = "false";
  if (reply.fault) Object.assign(byId("fault"), { hidden: false, textContent: reply.fault });
  return reply;
}

byId("preview").addEventListener("click", async () => {
  const { plate, advice } = await send(byId("preview"), setup.previewUrl, { labels: byId("labels").value });
  if (!plate) return;
  byId("plate").src = plate;
  byId("advice").replaceChildren(...advice.map((note) => element("p", { className: "notice" }, note)));
  byId("proof").showModal();
});

byId("seal").addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  for (const select of answers) select.value = "";
  const { next, version } = await send(byId("submit"), location.pathname, fields);
  if (version) {
    // Once ticked, it is sent in place of the version that this page opened.
    Object.assign(byId("replace-newer"), { value: version, checked: false });
    byId("newer").hidden = false;
  }
  if (!next) return;
  sealed = true;
  location.replace(next); // so that Back cannot bring up the options in their first order
});

addEventListener("beforeunload", (event) => {
  if (!sealed && !isUntouched()) event.preventDefault();
});
