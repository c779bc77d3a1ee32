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
