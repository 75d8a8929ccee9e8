// What a subtitle stream shows, laid over the player: its own pictures, or else its text.

import { fill, h } from "./dom.js";
import { address } from "./server.js";

/** @import { Line } from "./line.js" */

export class Subpicture {
  element = h("div.subpicture");
  shown = "";

  /** @param {import("./review.js").File} file */
  constructor(file) {
    this.file = file;
  }

  /** `overVideo` is false for a single frame, which comes with its picture. @param {Line[]} lines */
  show(lines, time, overVideo) {
    const { file } = this;
    if (!file.stream.pictures) {
      const side = (top) => lines.filter((line) => Boolean(line.machine.top) === top).map(({ text }) => text);
      const texts = [side(true).join("\n"), side(false).join("\n")];
      return this.change(JSON.stringify(texts), () => texts.map((text) => h("p", { dir: "auto" }, text)));
    }
    // By the stream's own times, so that a correction can be compared with them.
    const own = file.lines.filter(({ machine }) => overVideo && machine.start <= time && time < machine.end);
    const start = Math.max(...own.map(({ machine }) => machine.start));
    const end = Math.min(...own.map(({ machine }) => machine.end));
    const src = address(`api/files/${file.id}/subpicture`, { time: (start + end) / 2 });
    this.change(own.length ? src : "", () => own.length > 0 && h("img", { alt: "", draggable: false, src }));
  }

  change(name, make) {
    if (name !== this.shown) fill(this.element, make());
    this.shown = name;
  }
}
