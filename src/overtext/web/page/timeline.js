// Every line of a video over time, one lane for each role.

import { ROLES, clock, fill, h } from "./dom.js";

const LANE_HEIGHT = 24;
const BAR_HEIGHT = 14;
const RULER_HEIGHT = 20;
const TICK_SPACING = 70; // pixels that a time label needs
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const CLOSE_UP_SECONDS = 60; // at this span single cues can be told apart and clicked

export class Timeline {
  /** Shows the whole video, or with `closeUp` the minute around the playhead. */
  constructor(file, { onSeek, closeUp = false }) {
    Object.assign(this, { file, from: 0, selected: null, roles: [] });
    this.span = closeUp ? CLOSE_UP_SECONDS : file.duration || 1;
    this.canvas = h("canvas", { role: "img", ariaLabel: "Timeline of the lines, by role" });
    this.playhead = h("div.playhead");
    this.labels = h("div.lanes");
    const point = (event) => {
      if (!event.buttons) return;
      this.canvas.setPointerCapture(event.pointerId);
      const time = this.from + (event.offsetX / this.canvas.clientWidth) * this.span;
      const role = event.type === "pointerdown" && this.roles[Math.floor(event.offsetY / LANE_HEIGHT)];
      onSeek(time, file.lines.find((line) => line.role === role && line.start <= time && time < line.end));
    };
    this.canvas.onpointerdown = this.canvas.onpointermove = point;
    this.element = h("div.timeline", {}, this.labels, h("div.tracks", {}, this.canvas, this.playhead));
    this.watchers = [new ResizeObserver(() => this.draw()), new MutationObserver(() => this.draw())];
    this.watchers[0].observe(this.canvas);
    this.watchers[1].observe(document.documentElement, { attributeFilter: ["data-theme"] });
    this.scheme = matchMedia("(prefers-color-scheme: dark)");
    this.scheme.onchange = () => this.draw();
  }

  static needsCloseUp(file) {
    return file.duration > 3 * CLOSE_UP_SECONDS;
  }

  showTime(time) {
    if (time < this.from || time > this.from + this.span) {
      this.from = Math.max(0, Math.min(time - this.span / 4, this.file.duration - this.span));
      this.draw();
    }
    this.playhead.style.left = `${(100 * (time - this.from)) / this.span}%`;
  }

  draw() {
    const { canvas, file } = this;
    this.roles = ROLES.filter((role) => file.lines.some((line) => line.role === role));
    fill(this.labels, this.roles.map((role) => h(`span.role.${role}`, {}, role)));
    const lanesHeight = this.roles.length * LANE_HEIGHT;
    canvas.style.height = `${lanesHeight + RULER_HEIGHT}px`;
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = (lanesHeight + RULER_HEIGHT) * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const colours = this.colours([...ROLES, "doubtful", "line", "muted", "ink"]);
    const x = (time) => ((time - this.from) / this.span) * width;

    const tick = TICK_SECONDS.find((seconds) => (seconds / this.span) * width >= TICK_SPACING) ?? Infinity;
    pen.font = "11px system-ui";
    for (let time = Math.ceil(this.from / tick) * tick; time < this.from + this.span; time += tick) {
      pen.fillStyle = colours.line;
      pen.fillRect(x(time), 0, 1, lanesHeight + RULER_HEIGHT);
      pen.fillStyle = colours.muted;
      if (x(time) < width - TICK_SPACING / 2) pen.fillText(clock(time), x(time) + 4, lanesHeight + 14);
    }
    const bar = (line) => [
      x(line.start),
      this.roles.indexOf(line.role) * LANE_HEIGHT + (LANE_HEIGHT - BAR_HEIGHT) / 2,
      Math.max(1, x(line.end) - x(line.start) - 1),
      BAR_HEIGHT,
    ];
    const visible = file.lines.filter((line) => !line.dropped && x(line.end) >= 0 && x(line.start) <= width);
    for (const line of visible.sort((one, other) => one.doubtful - other.doubtful)) {
      pen.fillStyle = colours[line.doubtful ? "doubtful" : line.role];
      pen.fillRect(...bar(line));
    }
    pen.strokeStyle = colours.ink;
    pen.lineWidth = 2;
    if (this.selected) pen.strokeRect(...bar(this.selected));
    pen.fillStyle = colours.doubtful;
    pen.globalAlpha = 0.25;
    for (const [start, end] of file.lost) pen.fillRect(x(start), 0, x(end) - x(start), canvas.height);
  }

  /** A canvas cannot use the style sheet's colours until an element has resolved them. */
  colours(names) {
    const resolve = (name) => {
      this.canvas.style.color = `var(--${name})`;
      return [name, getComputedStyle(this.canvas).color];
    };
    return Object.fromEntries(names.map(resolve));
  }

  close() {
    for (const watcher of this.watchers) watcher.disconnect();
    this.scheme.onchange = null;
  }
}
