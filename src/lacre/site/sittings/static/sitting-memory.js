// What this browser remembers of a sitting: one AES-GCM record per item, whose length does not
// depend on the answer.
// The key comes from the site, only while the clock runs, and lives in this page's memory alone.

const PREFIX = "lacre.turn.";
const NONCE_BYTES = 12;
const [CHOICE_BYTES, WRITTEN_BYTES] = [128, 4224];
const KEPT_AFTER_DEADLINE_MS = 24 * 3600 * 1000; // slack for a device whose clock is wrong

/** Drop the records of one sitting, and those of any sitting that ended long ago. */
export function forget(sitting) {
  try {
    for (const name of Object.keys(localStorage).filter((one) => one.startsWith(PREFIX))) {
      const [owner, deadline] = name.slice(PREFIX.length).split(".");
      const stale = Number(deadline) + KEPT_AFTER_DEADLINE_MS < Date.now();
      if (owner === sitting || stale) localStorage.removeItem(name);
    }
  } catch {
    // Storage is turned off, so there is nothing to drop.
  }
}

/** Without storage or WebCrypto (plain HTTP) nothing is remembered, and the sitting goes on. */
export async function openMemory(sitting, deadline, keyInHex) {
  const bytes = Uint8Array.from(keyInHex.match(/../g), (pair) => parseInt(pair, 16));
  const key = await crypto.subtle?.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]);
  const prefix = `${PREFIX}${sitting}.${deadline}.`;
  const cipher = (iv, number) => ({ name: "AES-GCM", iv, additionalData: Uint32Array.of(number) });
  let writing = Promise.resolve();

  async function read(number) {
    try {
      const stored = Uint8Array.from(atob(localStorage.getItem(prefix + number)), (c) => c.charCodeAt(0));
      const nonce = stored.slice(0, NONCE_BYTES);
      const plain = await crypto.subtle.decrypt(cipher(nonce, number), key, stored.slice(NONCE_BYTES));
      return JSON.parse(new TextDecoder().decode(plain));
    } catch {
      return null;
    }
  }

  async function store(number, choice) {
    const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const plain = new Uint8Array(choice.answer?.kind === "written" ? WRITTEN_BYTES : CHOICE_BYTES).fill(" ".charCodeAt());
    new TextEncoder().encodeInto(JSON.stringify(choice), plain);
    const sealed = new Uint8Array(await crypto.subtle.encrypt(cipher(nonce, number), key, plain));
    localStorage.setItem(prefix + number, btoa(String.fromCharCode(...nonce, ...sealed)));
  }

  return {
    read,
    /** One after another, so that an older choice cannot be stored last. */
    write(number, choice) {
      writing = writing.then(() => store(number, choice)).catch(() => {});
    },
    /** `changed(number)` is called when another tab writes. */
    watch(changed) {
      addEventListener("storage", ({ key: name }) => {
        if (name?.startsWith(prefix)) changed(Number(name.slice(prefix.length)));
      });
    },
  };
}
