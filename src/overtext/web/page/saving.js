// Changes show at once and are saved in order, in the background. None is dropped without a word.

import { Line } from "./line.js";
import { ask, get } from "./server.js";

const RETRY_MILLISECONDS = 2000;
const REFUSALS = [404, 409, 422, 500]; // any other failure may pass, so the change waits

/**
 * A change is `{ label, steps }`, saved whole or not at all. A step is `{ line, changes, seen }`: the fields to
 * set, with null for the machine's value, and the values that the user saw, where the line no longer shows them.
 */
export class Saver {
  /** `onChange` gets the lines that look different now; `onSaved` a change and its lines as they are stored. */
  constructor(file, { onChange, onSaved }) {
    Object.assign(this, { file, onChange, onSaved, queue: [], refused: [], done: [], undone: [], failure: null });
    this.sending = null;
  }

  get unsaved() {
    return this.queue.length + this.refused.length;
  }

  make(change) {
    this.undone.length = 0;
    this.apply(change, this.done);
  }

  /** Returns a line of the change that was undone, if there was one. */
  undo() {
    return this.reverse(this.done, this.undone, "Undone");
  }

  redo() {
    return this.reverse(this.undone, this.done, "Redone");
  }

  reverse(from, to, verb) {
    const change = from.pop();
    if (change) this.apply({ label: change.label, steps: change.inverse, verb }, to);
    return change?.steps[0].line;
  }

  apply({ label, steps, verb }, history) {
    const change = { label, verb, steps: [], inverse: [] };
    const valuesOf = (source, names) => Object.fromEntries(names.map((name) => [name, source[name] ?? null]));
    for (const { line, changes, seen } of steps) {
      const names = Object.keys(changes);
      const before = valuesOf(line.correction, names);
      change.steps.push({ line, changes, seen: { ...valuesOf(line, names), ...seen } });
      line.pending.push(changes);
      line.draft = false;
      line.update();
      if (!this.file.lines.includes(line)) this.file.lines.push(line);
      // An undo must not wipe out what another tab has written since.
      const set = names.filter((name) => changes[name] !== null);
      change.inverse.unshift({ line, changes: before, seen: valuesOf(line, set) });
    }
    history.push(change);
    this.queue.push(change);
    this.onChange(steps.map(({ line }) => line));
    this.flush();
  }

  /** Resolves when the queue is empty, or has met a failure. */
  flush() {
    clearTimeout(this.retry);
    return (this.sending ??= this.sendAfter(null));
  }

  async sendAfter(first) {
    try {
      await first;
      await this.sendAll();
    } finally {
      this.sending = null;
    }
    if (this.queue.length && !this.failure) await this.flush();
  }

  async sendAll() {
    while (this.queue.length) {
      const [change] = this.queue;
      let answer, refusal;
      try {
        answer = await (await this.post([change])).json();
      } catch (error) {
        refusal = error;
      }
      this.failure = refusal && !REFUSALS.includes(refusal.status) ? refusal.message : null;
      if (this.failure) {
        if (!this.closed) this.retry = setTimeout(() => this.flush(), RETRY_MILLISECONDS);
        return this.onChange([]);
      }
      this.queue.shift();
      change.steps.forEach(({ line }, place) => {
        line.pending.shift();
        line.update(answer?.lines[place]);
      });
      if (refusal) this.refuse(change, refusal.message);
      this.onChange(change.steps.map(({ line }) => line));
      if (answer)
        this.onSaved(
          change,
          answer.lines.map((stored) => new Line(stored)),
        );
      if (answer?.revision !== this.file.revision) await this.reload().catch(() => {});
    }
  }

  post(changes, options) {
    const steps = changes.flatMap((change) => change.steps);
    const edits = steps.map(({ line, changes, seen }) => ({
      number: line.number,
      like: line.like?.number,
      changes,
      seen,
    }));
    const body = JSON.stringify({ revision: this.file.revision, edits });
    return ask(`files/${this.file.id}/edits`, {}, { method: "POST", body, ...options });
  }

  refuse(change, reason) {
    for (const history of [this.done, this.undone]) {
      if (history.includes(change)) history.splice(history.indexOf(change), 1);
    }
    this.refused.push({ ...change, reason });
  }

  forget(refused) {
    this.refused.splice(this.refused.indexOf(refused), 1);
    this.onChange([]);
  }

  /** Takes in what a rescan or another tab has changed. */
  async reload() {
    const { lines, revision } = await get(`files/${this.file.id}`);
    const fresh = new Map(lines.map((stored) => [stored.number, stored]));
    const changed = [];
    for (const line of this.file.lines.filter(({ number }) => number !== null)) {
      const stored = fresh.get(line.number) ?? { ...line.stored, correction: {}, presence: "superseded" };
      fresh.delete(line.number);
      if (JSON.stringify(stored) === JSON.stringify(line.stored)) continue;
      line.update(stored);
      changed.push(line);
    }
    const added = [...fresh.values()].map((stored) => new Line(stored));
    this.file.lines.push(...added);
    this.file.revision = revision;
    this.onChange([...changed, ...added]);
  }

  /** Catches up when the tab is looked at again. Saves wait meanwhile, so that no old answer overtakes them. */
  catchUp() {
    this.sending ??= this.sendAfter(this.reload().catch(() => {}));
  }

  /** The user leaves in spite of the warning. The browser still delivers this, if it is small. */
  close() {
    this.closed = true;
    clearTimeout(this.retry);
    if (this.queue.length) this.post(this.queue, { keepalive: true }).catch(() => {});
  }
}
