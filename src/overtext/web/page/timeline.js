// The lines of a video over time, one lane for each role. A bar's ends can be dragged, and so can the selected bar.

import { ROLES, clamp, clock, fill, h } from "./dom.js";

const LANES = { usual: { laneHeight: 24, barHeight: 14 }, overview: { laneHeight: 8, barHeight: 6 } };
const RULER_HEIGHT = 20;
const TICK_SPACING = 70; // pixels that a time label needs
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const CLOSE_UP_SECONDS = { least: 4, usual: 20, most: 240 }; // at the usual span, a pixel is about a frame
const SHORTEST_SECONDS = 0.1; // that a drag leaves of a line
const ZOOM_STEP = 1.25;
const GRIP_PIXELS = 5; // on either side of a bar's end
const LEAST_DRAG_PIXELS = 3; // a shorter one is a click

export class Timeline {
  /** Seconds across each timeline of a file: the whole of it, and for a long one the part around the playhead. */
  static spansFor({ picture, duration }) {
    if (picture) return [];
    return duration > 2 * CLOSE_UP_SECONDS.usual ? [duration, CLOSE_UP_SECONDS.usual] : [duration || 1];
  }

  /** The time at its left edge. */
  from = 0;
  time = 0;
  /** @type {import("./line.js").Line | null} */
  selected = null;
  /** @type {string[]} */
  roles = [];
  drag = null;

  /** `snap` gives the start of the frame at a time, for a line. @param {import("./review.js").File} file */
  constructor(file, span, { onSeek, onRetime, snap, mayEdit }) {
    this.file = file;
    this.span = span;
    this.onSeek = onSeek;
    this.onRetime = onRetime;
    this.snap = snap;
    this.mayEdit = mayEdit;
    // On the overview of a long video a pixel is seconds, so nothing is retimed there.
    this.adjustable = span < file.duration || Timeline.spansFor(file).length === 1;
    const lanes = LANES[this.adjustable ? "usual" : "overview"];
    this.laneHeight = lanes.laneHeight;
    this.barHeight = lanes.barHeight;
    this.canvas = h("canvas", {
      role: "img",
      ariaLabel: "Timeline of the lines, by role",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: () => this.release(true),
      onpointercancel: () => this.release(false),
    });
    if (span < file.duration) this.canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    this.playhead = h("div.playhead");
    this.labels = h("div.lanes");
    this.element = h("div.timeline", {}, this.labels, h("div.tracks", {}, this.canvas, this.playhead));
    this.watchers = /** @type {const} */ ([
      new ResizeObserver(() => this.draw()),
      new MutationObserver(() => this.draw()),
    ]);
    this.watchers[0].observe(this.canvas);
    this.watchers[1].observe(document.documentElement, { attributeFilter: ["data-theme"] });
    this.scheme = matchMedia("(prefers-color-scheme: dark)");
    this.scheme.onchange = () => this.draw();
  }

  /** The time under the pointer, or that of the nearer edge when the pointer is outside. */
  timeAt({ clientX }) {
    const { left, width } = this.canvas.getBoundingClientRect();
    return this.from + clamp((clientX - left) / width, 0, 1) * this.span;
  }

  /** The line under the pointer, and which of its times a drag from there would move. */
  gripAt(event) {
    const [time, pixel] = [this.timeAt(event), this.span / this.canvas.clientWidth];
    const role = this.roles[Math.floor(event.offsetY / this.laneHeight)];
    const lane = this.file.lines.filter((line) => line.role === role && isDrawn(line));
    const inside = (line) => line.start <= time && time < line.end;
    const candidates = [...lane.filter((line) => line === this.selected), ...lane.filter(inside), ...lane];
    // A finger that brushes a line must not move it, so it has to be selected first.
    const movable = (line) =>
      this.adjustable && this.mayEdit() && (event.pointerType !== "touch" || line === this.selected);
    for (const line of candidates.filter(movable)) {
      const reach = Math.min(GRIP_PIXELS * pixel, (line.end - line.start) / 3);
      const edge = ["start", "end"].find((name) => Math.abs(line[name] - time) <= reach);
      if (edge) return { line, edges: [edge] };
    }
    const line = candidates.find(inside);
    return { line, edges: line && line === this.selected && movable(line) ? ["start", "end"] : [] };
  }

  press(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.drag = { ...this.gripAt(event), x: event.clientX, time: this.timeAt(event), times: null };
    this.onSeek(this.drag.time, this.drag.line);
  }

  move(event) {
    const { drag } = this;
    if (!drag) return void (this.canvas.style.cursor = ["", "ew-resize", "grab"][this.gripAt(event).edges.length]);
    if (!drag.edges.length) return this.onSeek(this.timeAt(event));
    if (!drag.times && Math.abs(event.clientX - drag.x) < LEAST_DRAG_PIXELS) return;
    const { line, edges } = drag;
    const moved = (edge, seconds) => this.snap(line[edge] + seconds, line);
    const latest = edges.includes("end") ? this.file.duration - line.end : line.end - line.start - SHORTEST_SECONDS;
    const earliest = edges.includes("start") ? -line.start : line.start - line.end + SHORTEST_SECONDS;
    const seconds = clamp(this.timeAt(event) - drag.time, earliest, latest);
    drag.times = Object.fromEntries(edges.map((edge) => [edge, moved(edge, seconds)]));
    this.onSeek(drag.times[edges[0]]);
    this.draw();
  }

  release(keep) {
    const { line, times } = this.drag ?? {};
    this.drag = null;
    if (keep && times && Object.keys(times).some((edge) => times[edge] !== line[edge])) this.onRetime(line, times);
    this.draw();
  }

  zoom(event) {
    event.preventDefault();
    const { least, most } = CLOSE_UP_SECONDS;
    const span = clamp(this.span * ZOOM_STEP ** Math.sign(event.deltaY), least, Math.min(most, this.file.duration));
    this.from = clamp(this.time - ((this.time - this.from) * span) / this.span, 0, this.file.duration - span);
    this.span = span;
    this.draw();
    this.showTime(this.time);
  }

  /** The view moves on when the playhead nears its edge, but never under a drag, which would then chase it. */
  showTime(time) {
    this.time = time;
    const margin = this.span / 10;
    const from = clamp(time - this.span / 3, 0, this.file.duration - this.span);
    if (!this.drag && from !== this.from && (time < this.from + margin || time > this.from + this.span - margin)) {
      this.from = from;
      this.draw();
    }
    this.playhead.style.left = `${100 * clamp((time - this.from) / this.span, 0, 1)}%`;
  }

  draw() {
    const { canvas, file } = this;
    this.roles = ROLES.filter((role) => file.lines.some((line) => line.role === role && !line.gone));
    fill(
      this.labels,
      this.adjustable ? this.roles.map((role) => h(`span.role.${role}`, {}, role)) : h("span", {}, "whole video"),
    );
    const lanesHeight = this.roles.length * this.laneHeight;
    canvas.style.height = `${lanesHeight + RULER_HEIGHT}px`;
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = (lanesHeight + RULER_HEIGHT) * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const colours = this.colours([...ROLES, "doubtful", "corrected", "line", "muted", "ink"]);
    const x = (time) => ((time - this.from) / this.span) * width;

    const tick = TICK_SECONDS.find((seconds) => (seconds / this.span) * width >= TICK_SPACING) ?? Infinity;
    pen.font = "11px system-ui";
    for (let time = Math.ceil(this.from / tick) * tick; time < this.from + this.span; time += tick) {
      pen.fillStyle = colours.line;
      pen.fillRect(x(time), 0, 1, lanesHeight + RULER_HEIGHT);
      pen.fillStyle = colours.muted;
      if (x(time) < width - TICK_SPACING / 2) pen.fillText(clock(time), x(time) + 4, lanesHeight + 14);
    }
    /** @returns {[number, number, number, number]} */
    const bar = (line) => {
      const { start, end } = line === this.drag?.line ? { ...line, ...this.drag.times } : line;
      const top = this.roles.indexOf(line.role) * this.laneHeight + (this.laneHeight - this.barHeight) / 2;
      return [x(start), top, Math.max(1, x(end) - x(start) - 1), this.barHeight];
    };
    const visible = file.lines.filter((line) => isDrawn(line) && x(line.end) >= 0 && x(line.start) <= width);
    for (const line of visible.sort((one, other) => Number(one.toCheck) - Number(other.toCheck))) {
      pen.fillStyle = colours[line.toCheck ? "doubtful" : line.checked ? "corrected" : line.role];
      pen.globalAlpha = line.overlaps || line.dropped ? 0.6 : 1; // an overlap shows darker
      pen.fillRect(...bar(line));
    }
    pen.globalAlpha = 1;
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

function isDrawn(line) {
  return !line.dropped || line.nearMiss || line.draft;
}
