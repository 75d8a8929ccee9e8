// Changes show at once and are saved in order, in the background. None is dropped without a word.
// The history of steps is the index's, so it outlives this tab and is shared with any other.

import { labelOf } from "./changes.js";
import { Line } from "./line.js";
import { ask, get } from "./server.js";

/**
 * @import { Change, Preview } from "./changes.js"
 * @import { File } from "./review.js"
 * @typedef {Partial<Change> & { id: string, label: string, inverse?: Preview[] }} Step
 *   A step that was made before this visit has only its id and label.
 * @typedef {{ command: "do" | "undo" | "redo", step: Step, previews: Preview[] }} Request
 */

const RETRY_MILLISECONDS = 2000;
const REFUSALS = [404, 409, 422, 500]; // any other failure may pass, so the change waits

class StepHistory {
  /** @param {Step[]} done @param {Step[]} undone The next to redo comes last. */
  constructor(done, undone) {
    this.done = [...done];
    this.undone = [...undone];
  }

  /** From the server's list. @param {Step[]} known */
  static of(listed, known = []) {
    const byId = new Map(known.map((step) => [step.id, step]));
    const steps = (undone) =>
      listed
        .filter((one) => one.undone === undone)
        .map(({ id, action, count }) => byId.get(id) ?? { id, label: labelOf(action, count) });
    return new StepHistory(steps(false), steps(true).reverse());
  }

  /** @param {Request} request */
  follow({ command, step }) {
    const [from, to] = command === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    if (command === "do") from.length = 0;
    else if (from.pop()?.id !== step.id) return;
    to.push(step);
  }
}

export class Saver {
  /** @type {Request[]} */
  queue = [];
  /** @type {(Step & { reason: string })[]} */
  refused = [];
  /** Why the queue waits, if it does. @type {string | null} */
  failure = null;
  /** @type {Promise<void> | null} */
  sending = null;
  used = false;
  closed = false;
  retry = 0;

  /**
   * @param {File} file
   * @param {object} listeners
   * @param {(lines: Line[]) => void} listeners.onChange Gets the lines that look different now.
   * @param {(request: Request, line?: Line) => void} listeners.onSaved Gets the first line that was changed.
   * @param {(reason: string) => void} listeners.onHistoryRefused
   */
  constructor(file, listeners) {
    this.file = file;
    this.listeners = listeners;
    this.saved = StepHistory.of(file.history);
  }

  get unsaved() {
    return this.queue.length + this.refused.length;
  }

  /** The history as it will be once the queue is saved. */
  get history() {
    const history = new StepHistory(this.saved.done, this.saved.undone);
    for (const request of this.queue) history.follow(request);
    return history;
  }

  /** @param {Change} change */
  make({ actions, previews, made }) {
    const id = crypto.randomUUID();
    const before = ({ line, fields }) => ({
      line,
      fields: Object.fromEntries(Object.keys(fields).map((name) => [name, line.correction[name] ?? null])),
    });
    const step = {
      id,
      label: labelOf(made ? actions.at(-1) : actions[0], actions.length),
      actions: actions.map((action) => ({ ...action, seen: action.seen ?? action.line?.seen })),
      previews,
      inverse: previews.map(before),
      made,
    };
    if (made) Object.assign(made, { draft: false, madeBy: id });
    if (made && !this.file.lines.includes(made)) this.file.lines.push(made);
    this.enqueue({ command: "do", step, previews });
  }

  /** Returns the step, if there was one. */
  undo() {
    const step = this.history.done.at(-1);
    if (step) this.enqueue({ command: "undo", step, previews: step.inverse ?? [] });
    return step;
  }

  redo() {
    const step = this.history.undone.at(-1);
    if (step) this.enqueue({ command: "redo", step, previews: step.previews ?? [] });
    return step;
  }

  /** @param {Request} request */
  enqueue(request) {
    for (const { line, fields } of request.previews) {
      line.pending.push(fields);
      line.update();
    }
    this.used = true;
    this.queue.push(request);
    this.listeners.onChange(request.previews.map(({ line }) => line));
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
      const [request] = this.queue;
      let answer, refusal;
      try {
        [answer] = await (await this.post([request])).json();
      } catch (error) {
        refusal = error;
      }
      this.failure = refusal && !REFUSALS.includes(refusal.status) ? refusal.message : null;
      if (this.failure) {
        if (!this.closed) this.retry = setTimeout(() => this.flush(), RETRY_MILLISECONDS);
        return this.listeners.onChange([]);
      }
      this.queue.shift();
      const previewed = request.previews.map(({ line }) => line);
      for (const line of previewed) {
        line.pending.shift();
        line.update();
      }
      const inStep = answer?.revision === this.file.revision && answer.follows === (this.saved.done.at(-1)?.id ?? null);
      const changed = answer ? this.takeAnswer(request, answer) : [];
      if (refusal) this.refuse(request, refusal.message);
      this.listeners.onChange([...changed, ...previewed]);
      if (answer) this.listeners.onSaved(request, previewed[0] ?? changed[0]);
      if (!inStep) await this.reload().catch(() => {});
    }
  }

  /** @param {Request} request */
  takeAnswer(request, { changed, removed, made }) {
    this.saved.follow(request);
    if (request.command === "do" && request.step.made && made !== null) {
      request.step.made.update({ ...request.step.made.stored, number: made });
    }
    return this.store(changed, removed);
  }

  /** Takes in lines as they are stored, and returns those that differ from what was known. */
  store(changed, removed) {
    const byNumber = new Map(this.file.lines.map((line) => [line.number, line]));
    const lines = [];
    for (const stored of changed) {
      const line = byNumber.get(stored.number);
      if (JSON.stringify(stored) === JSON.stringify(line?.stored)) continue;
      line?.update(stored);
      lines.push(line ?? new Line(stored));
      if (!line) this.file.lines.push(lines.at(-1));
    }
    const gone = removed.map((number) => byNumber.get(number)).filter((line) => line && line.presence !== "removed");
    for (const line of gone) line.remove();
    return [...lines, ...gone];
  }

  /** @param {Request[]} requests */
  post(requests, options) {
    const commands = requests.map(({ command, step }) => ({
      command,
      step: step.id,
      ...(command === "do" && { revision: this.file.revision, actions: step.actions }),
    }));
    const body = JSON.stringify(commands, (_, value) => (value instanceof Line ? value.name : value));
    return ask(`files/${this.file.id}/steps`, {}, { method: "POST", body, ...options });
  }

  /** @param {Request} request */
  refuse({ command, step }, reason) {
    const earlier = this.refused.find(({ id }) => id === step.id);
    if (command === "do") this.refused.push({ ...step, reason });
    else if (command === "undo" && earlier) this.forget(earlier);
    else this.listeners.onHistoryRefused(reason);
  }

  forget(refused) {
    this.refused.splice(this.refused.indexOf(refused), 1);
    this.listeners.onChange([]);
  }

  /** Takes in what a rescan or another tab has changed. */
  async reload() {
    const { lines, revision, history } = await get(`files/${this.file.id}`);
    const present = new Set(lines.map(({ number }) => number));
    const removed = this.file.lines.map(({ number }) => number).filter((one) => one !== null && !present.has(one));
    // After a rescan, a step's previews no longer tell what undoing it gives.
    this.saved = StepHistory.of(
      history,
      revision === this.file.revision ? [...this.saved.done, ...this.saved.undone] : [],
    );
    this.file.revision = revision;
    this.listeners.onChange(this.store(lines, removed));
  }

  /** Catches up when the tab is looked at again. Saves wait meanwhile, so that no old answer overtakes them. */
  catchUp() {
    if (!this.queue.length) this.sending ??= this.sendAfter(this.reload().catch(() => {}));
  }

  /** The user leaves in spite of the warning. The browser still delivers this, if it is small. */
  close() {
    this.closed = true;
    clearTimeout(this.retry);
    if (this.queue.length) this.post(this.queue, { keepalive: true }).catch(() => {});
  }
}
