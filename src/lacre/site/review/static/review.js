// Shows a reviewer how a written answer is understood.

import { watchWriting } from "../web/written.js";

const input = document.getElementById("written");
const output = document.getElementById("written-reading");
const csrf = () => input.form.elements.csrfmiddlewaretoken.value;
// At once too, for what was typed before this script arrived.
watchWriting(input, output, { address: output.dataset.address, csrf }).refresh();
