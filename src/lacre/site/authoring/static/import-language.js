// Chosen files cannot follow a link, and nothing of them may be stored. So the language link
// rewords this page where it stands, from its twin in the other language.

import { asPage } from "./import-requests.js";
import { byId, setup } from "./scan-page.js";

const WORDED = ["lang", "hreflang", "href", "aria-label"];

// A notice comes and goes, so the twin may lack it.
const nodesOf = (node) => (node.matches?.("#refusal, .notice[role=status]") ? [] : [node, ...[...node.childNodes].flatMap(nodesOf)]);
const partsOf = (page) => nodesOf(page.documentElement).filter((node) => node.data?.trim() !== "");

// As the site drew them, before the import's script moves any.
const parts = partsOf(document);

async function reword(address) {
  const twins = partsOf(asPage(await (await fetch(address)).text()));
  if (twins.length !== parts.length || twins.some((twin, at) => twin.nodeName !== parts[at].nodeName)) return false;
  twins.forEach((twin, at) => {
    parts[at].nodeValue = twin.nodeValue;
    for (const name of WORDED) {
      const value = twin.getAttribute?.(name);
      if (value && value !== parts[at].getAttribute(name)) parts[at].setAttribute(name, value);
    }
  });
  Object.assign(setup, JSON.parse(byId("setup").textContent));
  history.replaceState(null, "", address);
  return true;
}

export function keepAcrossLanguages({ isNeeded, onSwitch }) {
  const link = document.querySelector(".masthead a[hreflang]");
  link.addEventListener("click", async (event) => {
    if (!isNeeded() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail > 1) return;
    const address = link.href;
    if (await reword(address).catch(() => false)) onSwitch();
    else location.assign(address); // which asks first
  });
}
