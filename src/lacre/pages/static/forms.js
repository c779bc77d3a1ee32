// What every form that is posted gets: it is sent once, and what was typed is not dropped unasked.
// A form whose own script looks after its work says so with `data-keeps-itself`.

// A download never leaves the page, and a request can be stopped, so the hold has to lapse.
const HELD_MS = 5000;
const FROZEN_MS = 30000;
const CARRIED = "lacre.carried";

// Not `form.method`, which a field of that name replaces.
const isPosted = (form) => form?.matches("[method=post i]");
const posted = () => [...document.forms].filter(isPosted);
const lookedAfter = () => posted().filter((form) => !("keepsItself" in form.dataset));
const sent = new WeakSet();
let held = null;
let leaving = false;

// The site draws a refused form with what was typed as its defaults. It holds its own fault, or
// says `data-refused` if the fault is shown elsewhere.
const hasFault = (form) => [...form.querySelectorAll("[role=alert]")].some((it) => it.textContent.trim());
const refused = new Set(posted().filter((form) => "refused" in form.dataset || hasFault(form)));

function differs(field) {
  if (field.type === "checkbox" || field.type === "radio") return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max(0, [...field.options].findIndex((it) => it.defaultSelected));
}

function openFields(form) {
  const fields = [...form.elements].filter((it) => it.matches("input, select, textarea"));
  return fields.filter((it) => it.name && !["hidden", "password"].includes(it.type));
}

const typedIn = (form) => openFields(form).filter((it) => refused.has(form) || differs(it));

// A name beside a password is not work, and browsers fill it in themselves.
const holdsWork = (form) => !form.querySelector("[type=password]") && typedIn(form).length > 0;

function release() {
  if (!held) return;
  held.form.removeAttribute("aria-busy");
  held.form.inert = false;
  if (document.activeElement === document.body) held.focused.focus({ preventScroll: true });
  clearTimeout(held.timer);
  held = null;
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!isPosted(form)) return;
  sent.add(form);
  if (event.defaultPrevented) return;
  if (held?.form === form) return event.preventDefault();
  release();
  form.setAttribute("aria-busy", "true");
  // What was typed from now on would seem to count, and be dropped with the page.
  const freezes = openFields(form).length > 0 && !("downloads" in form.dataset);
  held = { form, focused: document.activeElement, timer: setTimeout(release, freezes ? FROZEN_MS : HELD_MS) };
  form.inert = freezes;
});

// The key that stops a page's loading.
addEventListener("keydown", ({ key }) => key === "Escape" && release());

// The second half of a double click may land on the next page, on a button that nobody has read.
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest?.("button");
    if (event.detail > 1 && button?.type === "submit" && isPosted(button.form)) event.preventDefault();
  },
  true,
);

addEventListener("input", (event) => {
  sent.delete(event.target.form);
  if (held?.form === event.target.form) release();
});

// A browser cuts a paste off at `maxlength` without a word. Let in whole, the text is marked as too
// long instead, and its form is not sent until it has been shortened.
addEventListener("beforeinput", ({ target: field }) => {
  const most = field.form && field.getAttribute("maxlength");
  if (!most) return;
  field.removeAttribute("maxlength");
  setTimeout(() => field.setAttribute("maxlength", most));
});

function announce(field) {
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
}

addEventListener("unsent", ({ target: form }) => {
  sent.delete(form);
  release();
});

addEventListener("pageshow", ({ persisted }) => {
  leaving = false;
  removeEventListener("input", carry);
  release();
  // After Back, a browser refills the fields of a newly drawn page and tells its scripts nothing.
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (cameBack && !persisted) lookedAfter().flatMap(typedIn).filter(differs).forEach(announce);
});

addEventListener("beforeunload", (event) => {
  if (!leaving && lookedAfter().some((form) => !sent.has(form) && holdsWork(form))) event.preventDefault();
  // Whoever was asked may have stayed, and then nothing was sent.
  setTimeout(() => event.defaultPrevented && release());
});

// The language link takes the address along, and what was typed. A file cannot go, and a form that
// turns autocomplete off may hold an answer, which is never stored: leaving those asks first.
const canCarry = (field) => field.type !== "file" && ![field, field.form].some((it) => it.autocomplete === "off");
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const placeOf = (field) => JSON.stringify([field.form.getAttribute("action"), field.name, isTicked(field) && field.value]);

function carry() {
  const typed = lookedAfter().flatMap(typedIn).filter(canCarry);
  const values = typed.map((it) => [placeOf(it), isTicked(it) ? it.checked : it.value]);
  if (values.length) sessionStorage.setItem(CARRIED, JSON.stringify({ path: location.pathname, values }));
}

const link = document.querySelector(".masthead a[hreflang]");
link?.addEventListener("click", (event) => {
  const address = new URL(location.href);
  address.searchParams.set("lang", link.hreflang);
  if (address.href !== location.href) link.href = address;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  lookedAfter().forEach((form) => sent.delete(form));
  carry();
  addEventListener("input", carry); // the other page may be slow to come
  leaving = lookedAfter().flatMap(typedIn).every(canCarry);
});

const carried = JSON.parse(sessionStorage.getItem(CARRIED));
sessionStorage.removeItem(CARRIED);
if (carried?.path === location.pathname) {
  const values = new Map(carried.values);
  // Once the page's own scripts are listening.
  addEventListener("DOMContentLoaded", () => {
    for (const field of lookedAfter().flatMap((form) => [...form.elements])) {
      if (!values.has(placeOf(field))) continue;
      field[isTicked(field) ? "checked" : "value"] = values.get(placeOf(field));
      announce(field);
    }
  });
}
