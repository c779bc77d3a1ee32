// The import's requests, and the wording of what can go wrong with them.

import { byId, say } from "./scan-page.js";

export const form = byId("import");

// Signing in again from another tab renews the token in the cookie, but not the one in the page.
const token = () => document.cookie.match(/(?:^|; )lacre_csrf=(\w+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;

// The text of a reply that is either a success or a refusal with its reasons.
export async function send(address, body, failure = "offline") {
  body.set("csrfmiddlewaretoken", token());
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  if (response?.redirected || response?.status === 403) throw new Error(say("signedOut"));
  if (response?.status === 413) throw new Error(say("heavy"));
  const text = await response?.text().catch(() => null);
  if (!text || ![200, 400].includes(response.status)) throw new Error(say(failure));
  return text;
}

export const asPage = (text) => new DOMParser().parseFromString(text, "text/html");

export async function ask(address, body) {
  const text = await send(address, body);
  // Django itself refuses a request with too many files, and does so with a page.
  const reply = text.startsWith("{") ? JSON.parse(text) : { error: say("heavy") };
  if (reply.error) throw new Error(reply.error);
  return reply;
}
