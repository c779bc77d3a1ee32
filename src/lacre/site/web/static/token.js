// Signing in again, in another tab, changes the token. What is typed here must still be sendable.
addEventListener(
  "submit",
  ({ target: form }) => {
    const token = document.cookie.match(/(?:^|; )lacre_csrf=(\w+)/)?.[1];
    const field = form.elements.csrfmiddlewaretoken;
    if (token && field) field.value = token;
  },
  true,
);

// The site answers a form from someone who has been signed out with no page, so that this one stays
// with their work. It says so through this cookie: see `keep_the_page_when_signed_out`.
const notice = document.getElementById("not-sent");
const sending = () => document.cookie.match(/(?:^|; )lacre_sending=(\w+)/)?.[1];
const setSending = (seconds) => (document.cookie = `lacre_sending=yes; path=/; max-age=${seconds}; samesite=strict`);
let watching;

addEventListener("pageshow", () => setSending(0));
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (!notice || defaultPrevented) return;
  notice.hidden = true;
  setSending(300);
  clearInterval(watching);
  watching = setInterval(() => {
    if (sending() !== "refused") return;
    clearInterval(watching);
    setSending(0);
    notice.hidden = false;
    notice.scrollIntoView({ block: "center" });
    form.dispatchEvent(new Event("unsent", { bubbles: true }));
  }, 200);
});
