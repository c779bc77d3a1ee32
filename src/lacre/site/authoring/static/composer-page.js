// What the composer's modules share: the server's setup, and a way to ask it things.
export const byId = (id) => document.getElementById(id);
export const setup = JSON.parse(byId("setup").textContent);
export const { vocabulary, words, names } = setup;

export const worded = (wording, values) => wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const optionLabel = (index) =>
  byId("labels").value === "numbers" ? String(index + 1) : String.fromCharCode(65 + index);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function say(text) {
  byId("said").textContent = text;
}

// Resolves to the server's JSON, or to {fault}.
export async function post(url, fields) {
  // Signing in again in another tab replaces the token, so the cookie's is the one to send.
  const token = document.cookie.match(/(?:^|; )lacre_csrf=(\w+)/)?.[1];
  const csrfmiddlewaretoken = token ?? byId("seal").elements.csrfmiddlewaretoken.value;
  try {
    const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken });
    return await (await fetch(url, { method: "POST", body, redirect: "error" })).json();
  } catch {
    return { fault: words.unreachable };
  }
}
