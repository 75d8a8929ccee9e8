// The review list: each line beside its picture.

import { fill, h, sentinel, targetOf } from "./dom.js";
import { describe } from "./row.js";
import { lazyFrame } from "./server.js";

const ROWS_AT_A_TIME = 60; // a film has thousands of lines, and only those scrolled to get rows
const CROP_WIDTH = 560;
const CONTEXT_PIXELS = 100; // of the rows around the selected one that stay in view

/** @import { Line } from "./line.js" */

/** The part of the picture that a line is in. @param {Line} line */
export function cropOf(file, line) {
  return lazyFrame(h("div.crop"), file, cropParameters(file, line));
}

/** @param {Line} line */
function cropParameters(file, line) {
  const isDrawn = !file.stream || file.stream.pictures; // a text stream has no picture to crop to
  return { time: line.moment, crop: isDrawn && line.boxAt(line.moment).join(), width: CROP_WIDTH };
}

export class LineList {
  /** @type {Line[]} */
  lines = [];
  /** The place of the first line that has a row. */
  first = 0;
  /** @type {Line | null} */
  selected = null;
  /** The rows of the hit that the file was opened at. @type {Line[]} */
  found = [];
  /** @type {import("./editor.js").Editor | null} */
  editor = null;
  /** @type {Map<Line, HTMLLIElement>} */
  rows = new Map();

  constructor(file, { onPick, onKey }) {
    this.file = file;
    this.onPick = onPick;
    this.onKey = onKey;
    this.list = h("ol");
    this.element = h("div.lines", { tabIndex: -1 });
    this.before = sentinel(() => this.extend(-1), this.element);
    this.after = sentinel(() => this.extend(1), this.element);
    fill(this.element, this.before, this.list, this.after);
  }

  /** Shows these lines in this order, starting with rows around the one at `place`. */
  show(lines, place = 0) {
    this.lines = lines;
    this.first = Math.max(0, place - ROWS_AT_A_TIME / 2);
    this.rows.clear();
    this.list.replaceChildren();
    this.element.scrollTop = 0;
    this.extend(1);
    this.before.rearm();
  }

  /** Puts a line in at this place of the order. No other row is touched, so an open editor keeps its typing. */
  insert(line, place) {
    const [follower, last] = [this.rows.get(this.lines[place]), this.first + this.rows.size];
    this.lines.splice(place, 0, line);
    if (place < this.first) this.first += 1;
    else if (place <= last) this.list.insertBefore(this.row(line), follower ?? null);
  }

  remove(line) {
    const place = this.lines.indexOf(line);
    this.lines.splice(place, 1);
    if (place < this.first) this.first -= 1;
    this.rows.get(line)?.remove();
    this.rows.delete(line);
  }

  extend(direction) {
    const last = this.first + this.rows.size;
    const from = direction > 0 ? last : Math.max(0, this.first - ROWS_AT_A_TIME);
    const added = this.lines.slice(from, direction > 0 ? last + ROWS_AT_A_TIME : this.first);
    if (!added.length) return;
    const rows = added.map((line) => this.row(line));
    if (direction > 0) this.list.append(...rows);
    else {
      const { scrollHeight, scrollTop } = this.element;
      this.list.prepend(...rows);
      this.element.scrollTop = scrollTop + this.element.scrollHeight - scrollHeight;
      this.first = from;
    }
    (direction > 0 ? this.after : this.before).rearm();
  }

  row(line) {
    const row = h("li", { onclick: () => this.onPick(line) }, h("div"), h("div"));
    row.ondblclick = (event) => targetOf(event).closest("form, button") || this.onKey("Enter");
    this.rows.set(line, row);
    this.refresh(line);
    return row;
  }

  /** Draws a line's row again. */
  refresh(line) {
    const row = this.rows.get(line);
    if (!row) return;
    const isSelected = line === this.selected;
    row.ariaCurrent = `${isSelected}`;
    row.className = "line";
    row.classList.toggle("dropped", line.dropped && !line.nearMiss && !line.draft);
    row.classList.toggle("found", this.found.includes(line));
    row.classList.toggle("pending", line.pending.length > 0);

    const picture = JSON.stringify(cropParameters(this.file, line));
    if (row.dataset.picture !== picture) row.firstChild.replaceWith(cropOf(this.file, line));
    row.dataset.picture = picture;

    const content =
      this.editor?.line === line ? this.editor.element : describe(this.file, line, isSelected && this.onKey);
    if (content === row.lastChild) return;
    const hadFocus = row.lastChild.contains(document.activeElement);
    const command = document.activeElement.getAttribute("data-command");
    row.lastChild.replaceWith(content);
    const buttons = [...content.querySelectorAll("button")];
    if (hadFocus)
      (buttons.find(({ dataset }) => command && dataset.command === command) ?? this.element).focus({
        preventScroll: true,
      });
  }

  select(line) {
    const before = this.selected;
    this.selected = line;
    this.refresh(before);
    if (line && !this.rows.has(line)) this.show(this.lines, this.lines.indexOf(line));
    this.refresh(line);
    this.reveal(line);
  }

  /** Scrolls the list alone. In a narrow window, `scrollIntoView` would also scroll the video out of sight. */
  reveal(line, { centred = false } = {}) {
    const [row, view] = [this.rows.get(line)?.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (!row) return;
    const spare = Math.max(0, view.height - row.height) / 2;
    const margin = centred ? spare : Math.min(spare, CONTEXT_PIXELS);
    this.element.scrollTop += Math.min(row.top - view.top - margin, Math.max(0, row.bottom - view.bottom + margin));
  }

  neighbour(step) {
    return this.lines[this.lines.indexOf(this.selected) + step];
  }
}
