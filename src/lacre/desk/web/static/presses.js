// One press does one thing. The desk's pages change under the pointer at once, so the second half
// of a double click would land on something that nobody has seen yet.
const SETTLING_MS = 400;

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

// Only the second: a browser goes on counting while someone works briskly on one spot.
addEventListener("click", (event) => event.detail === 2 && ignore(event), true);
// Nor may it leave a button in focus, for Enter to press again.
addEventListener("mousedown", (event) => event.detail === 2 && event.target.closest("button") && event.preventDefault(), true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && !event.target.matches("textarea") && ignore(event), true);

// Not every browser counts taps, and a slow or shaky double click counts as two single ones. So an
// area with `data-settles` is deaf to the pointer for a moment after it appears or is pressed,
// unless the button only toggles itself.
for (const area of document.querySelectorAll("[data-settles]")) {
  let timer;
  const settle = () => {
    area.classList.add("settling");
    clearTimeout(timer);
    timer = setTimeout(() => area.classList.remove("settling"), SETTLING_MS);
  };
  area.addEventListener("click", (event) => event.detail && event.target.closest("button:not([data-toggles]), summary") && settle(), true);
  settle();
}
