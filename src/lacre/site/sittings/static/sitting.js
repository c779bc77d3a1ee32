// The sitting page: one item at a time, by touch or by keyboard.

import { Link } from "./sitting-link.js";
import { forget } from "./sitting-memory.js";
import { csrfToken } from "./sitting-requests.js";
import { watchWriting } from "../web/written.js";

const LAST_MINUTE_MS = 60000;
const byId = (id) => document.getElementById(id);
const fill = (wording, values) => wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);

let paper, strip, dialog, addresses, link, current;
let leaving = false;
let wasClicked = false;

const problem = (number) => byId(`problem-${number}`);
const writings = new Map(); // number → {input, output, refresh}, for the items without options
const isWaiting = ({ output }) => output.dataset.state === "waiting";
const isUnread = (number) => writings.get(number)?.output.dataset.state === "unreadable" && link.entry(number).answer !== null;
const isOpen = () => link.items.length > 0 && link.msLeft > 0 && !leaving;

/** Only on a change, since a live region speaks whenever it is written to. */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function draw() {
  drawSaving();
  drawClock();
  if (!isOpen()) return;
  if (!link.items.includes(current)) current = link.items[0];
  for (const button of strip.children) {
    const number = Number(button.dataset.number);
    const { answered, unsaved } = link.entry(number);
    const state = unsaved && link.trouble ? "unsaved" : isUnread(number) ? "unread" : answered ? "answered" : "blank";
    button.hidden = !link.items.includes(number);
    button.className = state;
    button.tabIndex = number === current ? 0 : -1;
    button.setAttribute("aria-current", number === current);
    button.setAttribute("aria-label", fill(strip.dataset[state], { number }));
    problem(number).hidden = number !== current;
  }
  const { answer, answered } = link.entry(current);
  problem(current).querySelectorAll(".pick").forEach((pick, place) => {
    pick.setAttribute("aria-pressed", place === answer?.index);
  });
  problem(current).querySelectorAll(".spots rect").forEach((spot, place) => {
    spot.classList.toggle("chosen", place === answer?.index);
  });
  drawWriting(current);
  // After a reload the others are read too, one at a time, so that none is unreadable unnoticed.
  if (![...writings.values()].some(isWaiting)) link.items.some(drawWriting);
  drawUnread();
  problem(current).querySelector(".elsewhere").hidden = !answered || answer !== null;
  byId("keys").hidden = writings.has(current);
  byId("previous").disabled = current === link.items[0];
  byId("clear").disabled = !answered;
  say(byId("next"), byId("next").dataset[current === link.items.at(-1) ? "last" : "next"]);
  const done = link.items.filter((number) => link.entry(number).answered).length;
  say(byId("progress"), fill(byId("progress").dataset.text, { answered: done, total: link.items.length }));
  drawPictures();
  if (!link.trouble) reloadBrokenPlates();
}

/** Without control characters or half an emoji, which the site would refuse. */
const tidied = (text) => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();

/** True if it sent a text to be read. */
function drawWriting(number) {
  const [writing, text] = [writings.get(number), link.entry(number).answer?.text ?? ""];
  if (!writing || tidied(writing.input.value) === text) return false;
  writing.input.value = text;
  writing.refresh();
  return Boolean(text);
}

function drawUnread() {
  const [notice, numbers] = [byId("unread"), link.items.filter(isUnread)];
  notice.hidden = !numbers.length;
  say(notice, numbers.length ? fill(notice.dataset[numbers.length > 1 ? "many" : "one"], { numbers: numbers.join(", ") }) : "");
}

/** Unless an answer that was still being read turns out unreadable, which the dialog then says. */
async function submit() {
  const waiting = link.items.filter((number) => writings.has(number) && isWaiting(writings.get(number)));
  await Promise.all(waiting.map((number) => writings.get(number).refresh()));
  if (dialog.open && !waiting.some(isUnread)) byId("not-finished").hidden = await link.finish();
}

function drawSaving() {
  const n = link.unsaved.length;
  const [well, troubled] = n ? ["sending", "unsaved"] : ["saved", "offline"];
  const state = link.trouble ? troubled : well;
  const badge = byId("saving");
  badge.dataset.now = state;
  badge.className = `badge ${{ saved: "success", unsaved: "error", offline: "warning" }[state] ?? ""}`;
  say(badge, fill(badge.dataset[state], { n }));
  byId("offline").hidden = link.trouble !== "offline";
  byId("signed-out").hidden = link.trouble !== "signed-out";
}

function drawClock() {
  if (!link.items.length) return;
  const left = Math.max(0, Math.ceil(link.msLeft / 1000));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (part) => String(part).padStart(2, "0");
  say(byId("clock"), `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`);
  const closing = link.msLeft < LAST_MINUTE_MS;
  byId("clock").classList.toggle("closing", closing);
  say(byId("last-minute"), closing ? byId("last-minute").dataset.text : "");
  byId("sheet").hidden = byId("finish").disabled = !isOpen();
  byId("time-up").hidden = left > 0;
  const unconfirmed = byId("unconfirmed");
  unconfirmed.hidden = left > 0 || !link.unsaved.length;
  const wording = unconfirmed.dataset[link.unsaved.length > 1 ? "many" : "one"];
  if (!unconfirmed.hidden) say(unconfirmed, fill(wording, { numbers: link.unsaved.join(", ") }));
  if (!left) dialog.close();
}

/** Only a page that was reloaded has any to wait for. */
function drawPictures() {
  const images = [...(problem(current)?.querySelectorAll("img:not([src^='data:'])") ?? [])];
  byId("no-picture").hidden = images.every((image) => image.complete && image.naturalWidth);
}

function reloadBrokenPlates() {
  for (const image of problem(current).querySelectorAll("img")) {
    if (image.complete && !image.naturalWidth) image.setAttribute("src", image.getAttribute("src"));
  }
}

function go(number) {
  if (number === undefined) return;
  const focused = document.activeElement;
  current = number;
  history.replaceState(null, "", `#${number}`);
  draw();
  const button = strip.querySelector("[aria-current=true]");
  strip.scrollLeft = button.offsetLeft - (strip.clientWidth - button.clientWidth) / 2;
  if (paper.getBoundingClientRect().top < 0) paper.scrollIntoView();
  if (strip.contains(focused)) button.focus({ preventScroll: true });
  else if (!focused.closest(".steps") || focused.disabled) {
    (writings.get(number)?.input ?? problem(number).querySelector("h2")).focus({ preventScroll: true });
  }
}

const neighbour = (step) => link.items[link.items.indexOf(current) + step];

function choose(index) {
  if (index !== null || link.entry(current).answered) link.choose(current, index === null ? null : { kind: "choice", index });
}

function askToFinish() {
  byId("not-finished").hidden = true;
  dialog.showModal();
}

function leave() {
  if (leaving) return;
  leaving = true;
  byId("sheet").hidden = true;
  forget(addresses.sitting);
  location.replace(addresses.page);
}

/** A or 1 is the first option, whichever way they are labelled, and 0 is the tenth. */
function optionFor(key) {
  if (key.length !== 1) return -1;
  return Math.max("1234567890".indexOf(key), "abcdefghijklmnopqrstuvwxyz".indexOf(key.toLowerCase()));
}

const KEYS = {
  ArrowLeft: () => go(neighbour(-1)),
  ArrowRight: () => go(neighbour(1)),
  Home: () => go(link.items[0]),
  End: () => go(link.items.at(-1)),
  Backspace: () => choose(null),
  Delete: () => choose(null),
};

function onKey(event) {
  if (!isOpen() || dialog.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input")) return event.key === "Enter" && !event.isComposing && go(neighbour(1));
  if (writings.has(current) && ["Backspace", "Delete"].includes(event.key)) return;
  const index = optionFor(event.key);
  if (event.repeat && index >= 0) return;
  if (KEYS[event.key]) KEYS[event.key]();
  else if (problem(current).querySelectorAll(".pick")[index]) choose(index);
  else return;
  event.preventDefault();
}

function watchControls() {
  addEventListener("keydown", onKey);
  for (const outcome of ["load", "error"]) paper.addEventListener(outcome, drawPictures, true);
  // A double click on the button that leads here must not change an answer with its second half.
  paper.addEventListener("click", (event) => {
    if (event.detail > 1 && !wasClicked) event.stopPropagation();
    wasClicked = true;
  }, true);
  byId("sheet").addEventListener("click", ({ target }) => {
    if (target.matches(".asked .plate")) target.classList.toggle("enlarged");
    const control = target.closest("button, .spots rect");
    if (!control || !isOpen()) return;
    if (control.dataset.index) choose(Number(control.dataset.index));
    if (control.dataset.number) go(Number(control.dataset.number));
  });
  for (const input of paper.querySelectorAll(".written input")) {
    const [number, output] = [Number(input.closest(".problem").dataset.number), input.nextElementSibling];
    writings.set(number, { input, output, ...watchWriting(input, output, { address: output.dataset.address, csrf: csrfToken, settled: draw }) });
    input.addEventListener("input", () => {
      const text = tidied(input.value);
      if (isOpen()) link.choose(number, text ? { kind: "written", text } : null);
    });
  }
  byId("previous").addEventListener("click", KEYS.ArrowLeft);
  byId("next").addEventListener("click", () => (neighbour(1) ? go(neighbour(1)) : askToFinish()));
  byId("clear").addEventListener("click", () => {
    choose(null);
    problem(current).querySelector("h2").focus({ preventScroll: true });
  });
  byId("finish").addEventListener("click", askToFinish);
  byId("keep-going").addEventListener("click", () => dialog.close());
  byId("submit").addEventListener("click", async (event) => {
    if (event.detail > 1) return; // a double click on "Finish", whose dialog opened under the pointer
    byId("submit").disabled = true;
    await submit();
    byId("submit").disabled = false;
  });
}

function watchLeaving() {
  const hurry = () => link.save({ isLeaving: true });
  addEventListener("online", () => (link.save(), link.sync()));
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", () => (document.hidden ? hurry() : link.sync()));
  addEventListener("pagehide", hurry);
  addEventListener("beforeunload", (event) => {
    hurry();
    if (isOpen() && link.unsaved.length) event.preventDefault();
  });
}

/** The paper is in the page, at the sitting's address. Without a `state`, it is asked for. */
export async function sit(state) {
  [paper, strip, dialog] = ["paper", "strip", "confirm"].map(byId);
  const own = Object.entries(paper.dataset).map(([name, address]) => [name, new URL(address, location)]);
  addresses = { ...Object.fromEntries(own), page: location.pathname, sitting: location.pathname.split("/").at(-2) };
  link = new Link(addresses, { changed: draw, ended: leave });
  current = Number(location.hash.slice(1));
  watchControls();
  watchLeaving();
  setInterval(drawClock, 250);
  await (state ? link.learn(state) : link.sync());
  if (isOpen()) go(current);
}
