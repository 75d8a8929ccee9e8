// Above the list: how far the review has come, the tools, and the order and filter of the lines.

import { ROLES, capital, checkbox, chooser, counted, fill, h, key } from "./dom.js";
import { byTime } from "./line.js";

export class Checklist {
  /** `onArrange` gets the settings that the user changed. @param {import("./review.js").File} file */
  constructor(file, settings, { onArrange, onKey }) {
    this.file = file;
    this.settings = settings;
    const tool = (label, name) => h("button.quiet", { onclick: () => onKey(name) }, `${label} `, key(name));
    const orders = [
      [true, "Doubtful first"],
      [false, file.picture ? "Top down" : "By time"],
    ];
    const roles = [["", "All"], ...ROLES.map((role) => [role, capital(role)])];
    this.heading = h("h2");
    this.parts = [h("i.checked"), h("i.doubtful")];
    this.meter = h("div.meter", { role: "progressbar", ariaLabel: "Lines checked" }, this.parts);
    this.orders = chooser("Order", orders, (doubtfulFirst) => onArrange({ doubtfulFirst }));
    this.roles = chooser("Role", roles, (role) => onArrange({ role }));
    this.follow = checkbox("Follow playback", () => onKey("l"));
    this.next = tool("Next to check", "g");
    this.element = h(
      "div.checklist",
      {},
      h("div.controls", {}, this.heading, this.orders),
      this.meter,
      h("div.controls", {}, this.roles, !file.picture && this.follow),
      h("div.tools", {}, tool("Add", "n"), tool("Replace", "f"), tool("Undo", "u"), this.next),
    );
  }

  admits(line) {
    return !line.gone && (!this.settings.role || line.role === this.settings.role);
  }

  /** The lines that the filter admits, in the chosen order. */
  arranged() {
    const urgency = (line) => (this.settings.doubtfulFirst && line.toCheck ? 1 + Number(line.role === "subtitle") : 0);
    const lines = this.file.lines.filter((line) => this.admits(line));
    return lines.sort((one, other) => urgency(other) - urgency(one) || byTime(one, other));
  }

  draw() {
    const { role, doubtfulFirst, following } = this.settings;
    const lines = this.file.lines.filter((line) => this.admits(line) && !line.draft);
    const left = lines.filter((line) => line.toCheck).length;
    const checked = lines.filter((line) => line.checked && !line.toCheck).length;
    fill(
      this.heading,
      left
        ? h("span.left", {}, `${left.toLocaleString("en")} to check`)
        : h("span.finished", {}, "Nothing left to check"),
      h("small", {}, `${checked.toLocaleString("en")} of ${counted(lines.length, "line")} checked`),
    );
    Object.assign(this.meter, { ariaValueNow: checked, ariaValueMax: lines.length });
    [checked, left].forEach(
      (count, part) => (this.parts[part].style.width = `${(100 * count) / (lines.length || 1)}%`),
    );
    const present = new Set(this.file.lines.filter((line) => !line.gone).map((line) => line.role));
    this.roles.press(role, (value) => !value || value === role || present.has(value));
    this.orders.press(doubtfulFirst);
    this.follow.input.checked = following;
    this.next.hidden = !left;
  }
}
