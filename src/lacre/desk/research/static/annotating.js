// Saves the tags and note on a reply, without leaving the page.

const wording = document.querySelector(".replies").dataset;
const unsaved = new Set();

function joined(theirs, ours) {
  if (ours.includes(theirs)) return ours;
  return theirs.includes(ours) ? theirs : `${theirs}\n\n${ours}`;
}

for (const form of document.querySelectorAll(".annotation")) {
  const [tags, note] = form.querySelectorAll("[data-field]");
  const status = form.querySelector("[role=status]");
  const contents = () => JSON.stringify({ sitting: form.dataset.sitting, version: form.dataset.version, tags: tags.value, note: note.value });
  let isSaving = false;

  function markUnsaved() {
    unsaved.add(form);
    status.textContent = wording.unsaved;
  }

  // What another tab saved comes into the fields, so that saving again loses neither.
  function takeIn(other) {
    const names = `${other.tags},${tags.value}`.split(",").map((name) => name.trim());
    tags.value = [...new Set(names)].filter(Boolean).join(", ");
    note.value = joined(other.note, note.value);
    note.rows = 6; // for a browser that does not size it to its text
    form.dataset.version = other.version;
    unsaved.add(form);
    status.textContent = wording.joined;
  }

  form.addEventListener("input", markUnsaved);
  // Typed before this script arrived.
  if ([tags, note].some((field) => field.value !== field.defaultValue)) markUnsaved();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    const body = contents();
    const reply = await fetch(location.pathname, { method: "POST", body, headers: { "Content-Type": "application/json" } })
      .then((response) => response.json())
      .catch(() => ({ error: wording.offline }));
    isSaving = false;
    if (reply.other) return takeIn(reply.other);
    if (reply.error) return (status.textContent = reply.error);
    const isTypedOn = body !== contents();
    form.dataset.version = reply.version;
    if (isTypedOn) return;
    status.textContent = wording.saved;
    tags.value = reply.tags;
    unsaved.delete(form);
  });
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
