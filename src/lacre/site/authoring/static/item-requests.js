// The item form's requests, and the wording of what can go wrong with them.

import { byId, say, setup } from "./scan-page.js";

export const form = byId("item-form");

// Signing in again from another tab renews the token in the cookie, but not the one in the page.
export const token = () => document.cookie.match(/(?:^|; )lacre_csrf=(\w+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;

export async function post(address, body) {
  const response = await fetch(address, { method: "POST", body, headers: { "X-CSRFToken": token() } }).catch(() => null);
  if (response?.redirected || response?.status === 403) throw new Error(say("signedOut"));
  if (response?.status === 404) throw new Error(say("gone"));
  const reply = await response?.json().catch(() => null);
  if (!reply || reply.error) throw new Error(reply?.error ?? say("offline"), { cause: reply });
  return reply;
}

// The server's clean copy of an image. It is kept here, and nowhere else, until the item is sealed.
export async function cleaned(file) {
  if (file.size > setup.most.bytes) throw new Error(say("heavy", { file: file.name }));
  const body = new FormData();
  body.append("image", file);
  return post(form.dataset.image, body);
}

export function asFile({ url, stamp }) {
  const binary = atob(url.split(",")[1]);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new File([bytes], stamp);
}

export function report(id, message = "") {
  byId(id).textContent = message;
  byId(id).hidden = !message;
}
