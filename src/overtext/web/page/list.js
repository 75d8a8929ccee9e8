// The review list: each line beside its picture.

import { fill, h, sentinel } from "./dom.js";
import { describe } from "./row.js";
import { lazyFrame } from "./server.js";

const ROWS_AT_A_TIME = 60; // a film has thousands of lines, and only those scrolled to get rows
const CROP_WIDTH = 560;

export class LineList {
  constructor(file, { onPick, onKey }) {
    Object.assign(this, { file, onPick, onKey, lines: [], first: 0, selected: null, editor: null, rows: new Map() });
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
    row.ondblclick = ({ target }) => target.closest("form, button") || this.onKey("Enter");
    this.rows.set(line, row);
    this.refresh(line);
    return row;
  }

  /** Draws a line's row again. */
  refresh(line) {
    const row = this.rows.get(line);
    if (!row) return;
    const isSelected = line === this.selected;
    row.ariaCurrent = isSelected;
    row.className = "line";
    row.classList.toggle("dropped", line.dropped && !line.nearMiss && !line.draft);
    row.classList.toggle("pending", line.pending.length > 0);

    const picture = { time: line.moment, crop: line.boxAt(line.moment).join(), width: CROP_WIDTH };
    if (row.picture !== JSON.stringify(picture))
      row.firstChild.replaceWith(lazyFrame(h("div.crop"), this.file, picture));
    row.picture = JSON.stringify(picture);

    const content =
      this.editor?.line === line ? this.editor.element : describe(this.file, line, isSelected && this.onKey);
    if (content === row.lastChild) return;
    const hadFocus = row.lastChild.contains(document.activeElement);
    const command = document.activeElement.dataset.command;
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
    this.rows.get(line)?.scrollIntoView({ block: "nearest" });
  }

  neighbour(step) {
    return this.lines[this.lines.indexOf(this.selected) + step];
  }
}
