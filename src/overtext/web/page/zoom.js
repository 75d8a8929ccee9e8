// Enlarging a picture within its stage, which then scrolls.

import { clamp, h } from "./dom.js";

const MOST_ZOOM = 12;
const ZOOM_STEP = 1.5;
const READABLE_PIXELS = 22; // the height on the screen to which a hit's row is enlarged
const HIT_SHARE = 0.8; // of the stage, that a hit may fill
const WHEEL_PIXELS_TO_DOUBLE = 200;

export class Zoom {
  factor = 1;

  /** @param {HTMLElement} stage @param {HTMLElement} frame @param {import("./review.js").File} file */
  constructor(stage, frame, file) {
    this.stage = stage;
    this.frame = frame;
    this.file = file;
    this.readout = h("button.quiet", { title: "Show the whole picture", onclick: () => this.set(1) }, "100%");
    this.element = h(
      "span.zoom",
      {},
      h("button.quiet", { ariaLabel: "Zoom out", title: "Zoom out (-)", onclick: () => this.step(-1) }, "−"),
      this.readout,
      h("button.quiet", { ariaLabel: "Zoom in", title: "Zoom in (+)", onclick: () => this.step(1) }, "+"),
    );
    // A pinch on a touchpad arrives as the wheel with Ctrl. The wheel alone scrolls.
    const onWheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.set(this.factor * 2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), [event.clientX, event.clientY]);
    };
    stage.addEventListener("wheel", onWheel, { passive: false });
  }

  step(direction) {
    this.set(this.factor * ZOOM_STEP ** direction);
  }

  /** What lies at the point of the window, by default the stage's middle, stays there. */
  set(factor, [x, y] = middleOf(this.stage)) {
    const before = this.frame.getBoundingClientRect();
    this.factor = clamp(factor, 1, MOST_ZOOM);
    this.frame.style.setProperty("--zoom", `${this.factor}`);
    this.readout.textContent = `${Math.round(100 * this.factor)}%`;
    this.bring([(x - before.left) / before.width, (y - before.top) / before.height], [x, y]);
  }

  /** Enlarges the picture until rows of this height can be read, as far as their box still fits. */
  onto(box, rowHeight) {
    const pixel = this.frame.clientWidth / this.factor / this.file.width;
    const fits = Math.min(this.stage.clientWidth / (box[2] - box[0]), this.stage.clientHeight / (box[3] - box[1]));
    this.set(Math.min(READABLE_PIXELS / rowHeight, HIT_SHARE * fits) / pixel);
    this.centre(box);
  }

  centre(box) {
    const [left, top, right, bottom] = box;
    this.bring([(left + right) / 2 / this.file.width, (top + bottom) / 2 / this.file.height], middleOf(this.stage));
  }

  /** Scrolls a place in the picture, given in shares of it, to a point of the window. */
  bring([across, down], [x, y]) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    this.stage.scrollBy(left + across * width - x, top + down * height - y);
  }
}

/** @param {HTMLElement} element @returns {[number, number]} */
function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}
