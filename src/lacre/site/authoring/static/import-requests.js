// The import's requests, and the wording of what can go wrong with them.

import { byId, say } from "./scan-page.js";

export const form = byId("import");

// Signing in again from another tab renews the token in the cookie, but not the one in the page.
const token = () => document.cookie.match(/(?:^|; )lacre_csrf=(\w+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;

// The text of a reply that is either a success or a refusal with its reasons.
export async function send(address, body, { failure = "offline", onProgress = null } = {}) {
  body.set("csrfmiddlewaretoken", token());
  const request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
  request.upload.onprogress = onProgress;
  request.open("POST", address);
  request.send(body);
  await new Promise((resolve) => request.addEventListener("loadend", resolve));
  const { status, responseURL, responseText } = request;
  const isRedirected = status && new URL(responseURL).pathname !== new URL(address, location).pathname;
  if (isRedirected || status === 403) throw new Error(say("signedOut"));
  if (status === 413) throw new Error(say("heavy"));
  if (!responseText || ![200, 400].includes(status)) throw new Error(say(failure));
  return responseText;
}

export const asPage = (text) => new DOMParser().parseFromString(text, "text/html");

export async function ask(address, body, options) {
  const text = await send(address, body, options);
  // Django itself refuses a request with too many files, and does so with a page.
  const reply = text.startsWith("{") ? JSON.parse(text) : { error: say("heavy") };
  if (reply.error) throw new Error(reply.error);
  return reply;
}
