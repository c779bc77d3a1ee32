// Shows a reviewer how a written answer is understood.

import { watchWriting } from "../web/written.js";

const input = document.getElementById("written");
const output = document.getElementById("written-reading");
watchWriting(input, output, { address: output.dataset.address, csrf: () => input.form.elements.csrfmiddlewaretoken.value });
