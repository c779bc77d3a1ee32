// Shows, under a text input, how the site understands what is being typed.
//
//   const reading = watchWriting(input, output, { address, csrf: () => token });
//
// It posts the form field `text`, with the pairs that `fields()` returns, and expects the HTML of
// pages/written.py. `reading.refresh()` reads again at once: call it after setting the input's
// value or changing the fields. `output.dataset.state` is "blank", "waiting", "read", "unreadable"
// or "failed". While the site cannot be reached, the output shows
// its own `data-failed` wording, and the reading is tried again. `settled()` is called after each try.

const PAUSE_MS = 300;
const RETRY_MS = 4000;
const LONGEST_RETRY_MS = 30000;
const PATIENCE_MS = 8000;

/** It throws if the site gives none. */
async function fetchReading(address, csrf, fields) {
  const response = await fetch(address, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { "X-CSRFToken": csrf },
    redirect: "manual", // a sign-in page must not pass for a reading
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status !== 200) throw new Error("The site gave no reading.", { cause: response.status });
  return response.text();
}

export function watchWriting(input, output, { address, csrf, fields = () => [], settled = () => {} }) {
  let latest = 0;
  let failures = 0;
  let timer;
  const enter = (state) => (output.dataset.state = state);

  /** Whatever is still on its way is about older text. */
  function supersede() {
    clearTimeout(timer);
    return ++latest;
  }

  async function refresh() {
    const turn = supersede();
    if (!input.value.trim()) {
      output.replaceChildren();
      return enter("blank");
    }
    if (output.dataset.state !== "failed") enter("waiting");
    try {
      const html = await fetchReading(address, csrf(), [...fields(), ["text", input.value]]);
      if (turn !== latest) return;
      failures = 0;
      output.innerHTML = html; // the site's own markup, in which all typed text is escaped
      enter(output.querySelector(".unreadable") ? "unreadable" : "read");
    } catch (error) {
      if (turn !== latest) return;
      if (output.dataset.state !== "failed") output.textContent = output.dataset.failed ?? "";
      const refused = error.cause >= 400 && error.cause < 500 && error.cause !== 429;
      const wait = Math.min(RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
      if (!refused) timer = setTimeout(refresh, wait * (0.5 + Math.random() / 2));
      enter("failed");
    }
    settled();
  }

  function refreshSoon() {
    supersede();
    timer = setTimeout(refresh, PAUSE_MS);
    enter("waiting");
  }

  output.setAttribute("aria-live", "polite");
  input.addEventListener("input", refreshSoon);
  return { refresh, refreshSoon };
}
