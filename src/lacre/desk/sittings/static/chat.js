// The copy button and the countdown. The clock that counts is the desk's; this only shows it.
"use strict";

const SHORT_SECONDS = 30;

const copy = document.getElementById("copy");
copy?.addEventListener("click", async () => {
  const prompt = document.getElementById("prompt");
  try {
    await navigator.clipboard.writeText(prompt.textContent);
    copy.textContent = copy.dataset.done;
  } catch {
    getSelection().selectAllChildren(prompt); // the browser refused: leave it ready for Ctrl-C
  }
});

function asClock(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

const left = document.getElementById("left");
if (left) {
  const end = Date.now() + 1000 * Number(left.dataset.seconds);
  const title = document.title;
  const tick = () => {
    const seconds = Math.max((end - Date.now()) / 1000, 0);
    left.textContent = asClock(Math.floor(seconds));
    left.classList.toggle("short", seconds < SHORT_SECONDS);
    document.getElementById("over").hidden = seconds > 0;
    document.title = `${left.textContent} · ${title}`; // readable from the chat's own tab
  };
  tick();
  setInterval(tick, 250);
}
