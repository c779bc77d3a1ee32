// Pressing an item gives it the next place in the test, or takes its place away.

const places = [...document.querySelectorAll("#choice li input")];
const next = () => 1 + Math.floor(Math.max(0, ...places.map((place) => Number(place.value))));

function show() {
  for (const place of places) place.closest("li").querySelector(".pick").ariaPressed = !!place.value;
}

for (const place of places) {
  place.addEventListener("input", show);
  place.closest("li").querySelector(".pick").addEventListener("click", () => {
    place.value = place.value ? "" : next();
    show();
  });
}
document.getElementById("take-all")?.addEventListener("click", () => {
  for (const place of places) place.value ||= next();
  show();
});
show();
