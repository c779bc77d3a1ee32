// A plate is fitted to the window, which can be too small for a scanned page.
for (const plate of document.querySelectorAll(".problem > .plate, .problem > .prose .plate")) {
  plate.addEventListener("click", () => plate.classList.toggle("enlarged"));
}
