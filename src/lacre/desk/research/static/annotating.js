// Saves the tags and note on a reply, without leaving the page.

const wording = document.querySelector(".replies").dataset;
const unsaved = new Set();

for (const form of document.querySelectorAll(".annotation")) {
  const [tags, note] = form.querySelectorAll("[data-field]");
  const status = form.querySelector("[role=status]");
  const contents = () => JSON.stringify({ sitting: form.dataset.sitting, tags: tags.value, note: note.value });

  function markUnsaved() {
    unsaved.add(form);
    status.textContent = wording.unsaved;
  }

  form.addEventListener("input", markUnsaved);
  // Typed before this script arrived.
  if ([tags, note].some((field) => field.value !== field.defaultValue)) markUnsaved();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = contents();
    const reply = await fetch(location.pathname, { method: "POST", body, headers: { "Content-Type": "application/json" } })
      .then((response) => response.json())
      .catch(() => ({ error: wording.offline }));
    if (body !== contents()) return; // typed on meanwhile, so it is still unsaved
    status.textContent = reply.error ?? wording.saved;
    if (reply.error) return;
    tags.value = reply.tags;
    unsaved.delete(form);
  });
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
