// The page's link to the site: the server's clock, and getting every choice there in order.
//
// Each choice carries a sequence, the server's time when it was made, and the highest stands.
// So sending twice, late, or from two tabs at once is harmless.

import { openMemory } from "./sitting-memory.js";

const PATIENCE_MS = 8000;
const SYNC_EVERY_MS = 20000;
const LONGEST_WAIT_MS = 4000;
const LAST_STRETCH_MS = 15000;
const TYPING_MS = 500;
const MAX_BATCH = 12; // of the longest answers, within the 64 KiB of a keepalive request
const GONE = 410;

export class Link {
  /** "" while all is well, else "offline" or "signed-out". */
  trouble = "";
  /** The numbers of the items in play. Empty until the site first answers. */
  items = [];
  csrf = "";

  #addresses; #changed; #ended; #memory; #timer; #typing;
  #chosen = new Map(); // number → {answer, sequence}: what this browser knows
  #held = new Map(); // number → {answered, sequence}: what the site holds
  #deadline = Infinity;
  #offset = 0;
  #stagger = 0;
  #failures = 0;
  #mustSync = true;
  #queue = Promise.resolve();

  constructor(addresses, { changed, ended }) {
    this.#addresses = addresses;
    this.#changed = changed;
    this.#ended = ended;
  }

  get msLeft() {
    return this.#deadline - this.#now();
  }

  get unsaved() {
    return this.items.filter((number) => this.entry(number).unsaved);
  }

  /** `answer` is null if the item is blank, or was answered in another browser. */
  entry(number) {
    const mine = this.#chosen.get(number);
    const held = this.#held.get(number) ?? { answered: false, sequence: -1 };
    if (!mine || mine.sequence < held.sequence) {
      return { answer: null, answered: held.answered, unsaved: false };
    }
    return { answer: mine.answer, answered: mine.answer !== null, unsaved: mine.sequence > held.sequence };
  }

  choose(number, answer) {
    const known = [this.#chosen, this.#held].map((one) => one.get(number)?.sequence ?? 0);
    const choice = { answer, sequence: Math.max(Math.round(this.#now()), Math.max(...known) + 1) };
    this.#chosen.set(number, choice);
    this.#memory.write(number, choice);
    this.#changed();
    clearTimeout(this.#typing);
    const canWait = answer?.kind === "written" && this.msLeft > LAST_STRETCH_MS;
    if (canWait) this.#typing = setTimeout(() => this.#exchange(), TYPING_MS);
    else this.#exchange();
  }

  /** Set the clock by the server's, and learn what other devices saved. */
  sync() {
    this.#mustSync = true;
    return this.#exchange();
  }

  /** For a page that is going away, and cannot wait its turn: the request outlives it. */
  flush() {
    if (this.unsaved.length) this.#send(this.unsaved.slice(0, MAX_BATCH)).catch(() => {});
  }

  /** False if the sitting goes on. It is never finished with a choice still unsent. */
  async finish() {
    await this.#exchange();
    if (this.unsaved.length) return false;
    try {
      await this.#request(this.#addresses.finish, {});
    } catch {
      this.sync();
      return false;
    }
    this.#ended();
    return true;
  }

  #now() {
    return Date.now() + this.#offset;
  }

  #exchange() {
    this.#queue = this.#queue.then(() => this.#attempt());
    return this.#queue;
  }

  async #attempt() {
    clearTimeout(this.#timer);
    try {
      if (this.#mustSync) await this.#fetchState();
      while (this.unsaved.length) await this.#send(this.unsaved.slice(0, MAX_BATCH));
      this.trouble = "";
      this.#failures = 0;
    } catch (error) {
      if (error.cause === GONE) return this.#ended();
      this.trouble = error.cause === 404 ? "signed-out" : "offline";
      this.#failures += 1;
      this.#mustSync = true; // signing in again, for one, changes the CSRF token
    }
    this.#timer = setTimeout(() => this.sync(), this.#wait());
    this.#changed();
  }

  #wait() {
    if (this.msLeft <= 0) return 1000;
    if (!this.#failures) return this.msLeft < SYNC_EVERY_MS ? this.msLeft + 50 + this.#stagger : SYNC_EVERY_MS;
    const longest = this.msLeft < LAST_STRETCH_MS ? 500 : LONGEST_WAIT_MS;
    // Spread out, so that a restarted server is not met by everyone at once.
    return Math.min(longest, 250 * 2 ** this.#failures) * (0.5 + Math.random() / 2);
  }

  async #fetchState() {
    this.#mustSync = false; // first, since a sync that is asked for meanwhile needs a newer reply
    const asked = Date.now();
    const state = await (await this.#request(this.#addresses.state)).json();
    this.#offset = state.now - (asked + Date.now()) / 2;
    this.#deadline = state.deadline;
    this.#stagger = state.stagger * Math.random();
    this.csrf = state.csrf;
    for (const { number, ...held } of state.answers) this.#held.set(number, held);
    if (!this.#memory) {
      this.#memory = await openMemory(this.#addresses.sitting, state.deadline, state.key);
      this.#memory.watch(async (number) => {
        await this.#recall(number);
        this.#changed();
        this.#exchange(); // the other tab may close before it has sent this
      });
      await Promise.all(state.items.map((number) => this.#recall(number)));
    }
    this.items = state.items;
    this.#changed();
  }

  async #recall(number) {
    const stored = await this.#memory.read(number);
    if (stored && stored.sequence > (this.#chosen.get(number)?.sequence ?? -1)) {
      this.#chosen.set(number, stored);
    }
  }

  async #send(numbers) {
    const answers = numbers.map((number) => ({ number, ...this.#chosen.get(number) }));
    await this.#request(this.#addresses.answers, { answers });
    for (const { number, sequence, answer } of answers) {
      this.#held.set(number, { sequence, answered: answer !== null });
    }
  }

  async #request(address, document) {
    const posting = document && {
      method: "POST",
      body: JSON.stringify(document),
      headers: { "Content-Type": "application/json", "X-CSRFToken": this.csrf },
      keepalive: true,
    };
    // A redirect is a sign-in page or a captive portal, and its 200 must not pass for a save.
    const response = await fetch(address, {
      ...posting,
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.status !== (posting ? 204 : 200)) {
      throw new Error("The site did not accept the request.", { cause: response.status });
    }
    return response;
  }
}
