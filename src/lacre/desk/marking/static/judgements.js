// What the marker decided, item by item. It lives here and nowhere else: only counts() leaves.
// Marking together, a judgement is the right option's index, or a list of the written answers that
// are right; for one sheet, 1 or 0.
export class Judgements {
  #made = new Map();
  #steps = [];

  constructor(job) {
    this.job = job;
  }

  get(number) {
    return this.#made.get(number);
  }

  get started() {
    return this.#steps.length > 0;
  }

  // A blank on a single sheet needs no judgement.
  needs(number) {
    return this.job.together || this.job.sheets[0].answers[number - 1] !== null;
  }

  pending() {
    return this.job.numbers.filter((number) => this.needs(number) && !this.#made.has(number));
  }

  set(number, judgement) {
    this.#steps.push([number, this.#made.get(number)]);
    this.#made.set(number, judgement);
  }

  // Returns the item whose judgement was taken back.
  undo() {
    const [number, before] = this.#steps.pop();
    if (before === undefined) this.#made.delete(number);
    else this.#made.set(number, before);
    return number;
  }

  // After an item was voided.
  narrow(numbers, families) {
    Object.assign(this.job, { numbers, families });
    this.#steps = this.#steps.filter(([number]) => numbers.includes(number));
  }

  forget() {
    this.#made.clear();
    this.#steps = [];
  }

  chosenBy(number, option) {
    return this.job.sheets.filter((sheet) => sheet.answers[number - 1] === option).length;
  }

  // Items where more than half of the sheets, and at least two, share an answer that was refused.
  doubts() {
    const { together, numbers, sheets } = this.job;
    const most = Math.max(1, sheets.length / 2);
    return numbers.filter((number) => {
      const given = new Set(sheets.map((sheet) => sheet.answers[number - 1]));
      given.delete(null);
      for (const right of [this.get(number)].flat()) given.delete(right);
      return together && [...given].some((option) => this.chosenBy(number, option) > most);
    });
  }

  counts({ withGrid = false } = {}) {
    const { together, numbers, families, sheets } = this.job;
    return sheets.map(({ code, revision, answers }) => {
      const isRight = (number) => [this.get(number)].flat().includes(together ? answers[number - 1] : 1);
      const count = (some) => some.filter(isRight).length;
      const parts = Object.entries(families).map(([name, some]) => [name, count(some)]);
      return { code, revision, correct: count(numbers), families: Object.fromEntries(parts), ...(withGrid && { right: numbers.filter(isRight) }) };
    });
  }
}
