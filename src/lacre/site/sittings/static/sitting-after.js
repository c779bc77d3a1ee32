import { forget } from "./sitting-memory.js";

forget(document.querySelector("[data-ended]")?.dataset.ended);
