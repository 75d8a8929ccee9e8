// What the user must know about a file, its downloads, and changes that are not saved.

import { clock, counted, fill, h, sentence } from "./dom.js";

const SPANS_LISTED = 4;

export function fileNotices({ missing, scanOnly, replaced, changed, lost, command }) {
  const run = h("code", {}, command);
  return [
    replaced && ["Another video now has this path. These corrections wait until you run ", run],
    scanOnly && "This is a saved scan whose video is not known. Its lines can be corrected and downloaded.",
    missing &&
      !scanOnly &&
      !replaced && [
        "The file is not where it was indexed. Its lines can still be corrected and downloaded. If it has moved, run ",
        run,
      ],
    changed && ["The file has changed since it was scanned. Run ", run],
    lost.length && damage(lost),
  ].map((text) => text && h("p.notice", {}, text));
}

/** Sentences on what a download of the subtitles lacks. */
export function shortcomings({ lost, lines }) {
  const unread = lines.filter((line) => line.role === "subtitle" && !line.text && !line.dropped);
  const misses = lines.filter((line) => line.nearMiss);
  const when = (some) => ranges(some.map(({ start, end }) => [start, end]));
  return [
    lost.length && damage(lost),
    unread.length && `${counted(unread.length, "subtitle")} could not be read: ${when(unread)}.`,
    misses.length && `Left out, but may be subtitles: ${when(misses)}.`,
  ].filter(Boolean);
}

/** Says whether all is saved, and offers each refused change again. */
export class SaveState {
  drawn = new Map();

  /** @param {import("./saving.js").Saver} saver */
  constructor(saver, { onInsist }) {
    this.saver = saver;
    this.onInsist = onInsist;
    this.word = h("span.saved", { role: "status" });
    this.failure = h("p.notice", { role: "alert", hidden: true });
    this.element = h("div.unsaved", {}, this.failure);
  }

  draw() {
    const { queue, refused, failure, used } = this.saver;
    const state = failure || refused.length ? "Not saved" : queue.length ? "Saving…" : "All saved";
    this.word.textContent = used ? state : "";
    this.word.classList.toggle("failed", state === "Not saved");
    this.failure.hidden = !failure;
    if (failure)
      this.failure.textContent = `${sentence(failure)} ${counted(queue.length, "change")} will be saved when that is mended; keep this tab open.`;
    for (const [change, notice] of this.drawn) {
      if (!refused.includes(change) && this.drawn.delete(change)) notice.remove();
    }
    for (const change of refused.filter((one) => !this.drawn.has(one))) {
      this.drawn.set(change, this.element.appendChild(this.offer(change)));
    }
  }

  offer(change) {
    const [{ line }] = change.previews;
    const [{ kind, text }] = change.actions;
    const yours = ["add", "retype"].includes(kind) ? h("q.text", { dir: "auto" }, text) : change.label.toLowerCase();
    return fill(
      h("div.notice.refused", { role: "alert" }),
      h("p", {}, `Not saved at ${clock(line.start)}: ${change.reason}. Yours: `, yours),
      h("button", { onclick: () => this.onInsist(change) }, "Use mine"),
      h("button", { onclick: () => this.saver.forget(change) }, "Discard mine"),
    );
  }
}

function damage(lost) {
  return `The file is damaged: text may be lost at ${ranges(lost)}.`;
}

function ranges(spans) {
  const listed = spans.slice(0, SPANS_LISTED).map(([start, end]) => `${clock(start)}–${clock(end)}`);
  return listed.join(", ") + (spans.length > SPANS_LISTED ? ` and ${spans.length - SPANS_LISTED} more` : "");
}
