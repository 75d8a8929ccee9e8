// The review list: each line beside its picture.

import { badge, clock, fill, h, key, sentinel } from "./dom.js";
import { lazyFrame } from "./server.js";

const ROWS_AT_A_TIME = 60; // a film has thousands of lines, and only those scrolled to get rows
const CROP_WIDTH = 560;

export class LineList {
  constructor(file, { onPick, onKey }) {
    Object.assign(this, { file, onPick, onKey, lines: [], first: 0, selected: null, rows: new Map() });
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
    const { time, box } = line.still;
    const crop = lazyFrame(h("div.crop"), this.file, { time, crop: box.join(), width: CROP_WIDTH });
    const row = h("li", { onclick: () => this.onPick(line) }, crop, h("div"));
    row.ondblclick = ({ target }) => target.closest("form, button") || this.onKey("Enter");
    this.rows.set(line, row);
    this.refresh(line);
    return row;
  }

  /** Draws a line's row again, or puts `content` in place of its text. */
  refresh(line, content) {
    const row = this.rows.get(line);
    if (!row) return;
    row.ariaCurrent = line === this.selected;
    row.className = ["line", line.doubtful && "doubtful", line.dropped && "dropped"].filter(Boolean).join(" ");
    row.lastChild.replaceWith(content ?? this.describe(line));
  }

  describe(line) {
    const retyped = line.text !== line.machine.text;
    return h(
      "div.about",
      {},
      line.text ? h("p.text", { dir: "auto" }, line.text) : h("p.text.unread", {}, "Text that could not be read"),
      retyped && line.machine.text && h("p.machine", { dir: "auto", title: "As it was read" }, line.machine.text),
      h(
        "div.facts",
        {},
        !this.file.picture && h("time", {}, `${clock(line.start, 2)} – ${clock(line.end, 2)}`),
        !this.file.picture && h(`span.role.${line.role}`, {}, line.role),
        badges(line),
      ),
      line === this.selected && this.actions(line),
    );
  }

  actions(line) {
    const action = (label, name, shown = name) => {
      const onclick = (event) => {
        event.stopPropagation();
        this.onKey(name);
      };
      return h("button.quiet", { onclick }, `${label} `, key(shown));
    };
    return h(
      "div.actions",
      {},
      action("Edit", "Enter", "↵"),
      line.text && !line.correction?.text && action("Accept", "a"),
      action(line.dropped ? "Bring back" : "Drop", "d"),
      line.correction && action("Revert", "r"),
    );
  }

  select(line) {
    const before = this.selected;
    this.selected = line;
    this.refresh(before);
    if (!this.rows.has(line)) this.show(this.lines, this.lines.indexOf(line));
    this.refresh(line);
    this.rows.get(line)?.scrollIntoView({ block: "nearest" });
  }

  neighbour(step) {
    return this.lines[this.lines.indexOf(this.selected) + step];
  }
}

function badges(line) {
  const { correction: change, machine } = line;
  const onlyChecked = change && change.text === machine.text && !change.times && !change.role;
  return [
    line.doubtful && line.text && badge("doubtful", `${Math.floor(line.confidence * 100)}% sure`),
    line.dropped && badge("plain", "dropped"),
    change && !line.dropped && badge("corrected", onlyChecked ? "accepted" : "corrected"),
    line.presence === "missed" && badge("warning", "not in the latest scan"),
    line.presence === "cut" && badge("warning", "cut from the video"),
  ];
}
