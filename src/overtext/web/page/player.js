// The video with its boxes. It plays from the file, else from converted pieces; at worst single frames stand in.

import { clamp, clock, fill, h, place, sentence } from "./dom.js";
import { PieceFeed } from "./pieces.js";
import { frameAddress } from "./server.js";
import { Subpicture } from "./subpicture.js";
import { Zoom } from "./zoom.js";

/** @import { Line } from "./line.js" */

const STILL_WIDTH = 1600;
const USUAL_FRAME_RATE = 25;
// Browsers round times, so a seek to a frame's very start may show the frame before.
const INTO_FRAME_SECONDS = 0.002;
const LEAST_DRAG_PIXELS = 8; // a shorter one is a click

export class Player {
  time = 0;
  /** @type {Line | null} */
  selected = null;
  /** The rows of the hit that the file was opened at. @type {Line[]} */
  found = [];
  /** @type {HTMLVideoElement | null} */
  video = null;
  /** @type {HTMLImageElement | null} */
  still = null;
  /** @type {PieceFeed | null} */
  feed = null;
  /** The video has had its first seek. Until then its own time is 0, and it must not play. */
  placed = false;
  playsWhenPlaced = false;
  /** @type {number | null} */
  stopAt = null;
  /** @type {Map<Line, HTMLElement>} */
  drawn = new Map();

  /** `onBox` gets a box that the user drew, in the file's pixels. @param {import("./review.js").File} file */
  constructor(file, { onTime, onPick, onBox, mayEdit }) {
    this.file = file;
    this.onTime = onTime;
    this.onPick = onPick;
    this.onBox = onBox;
    this.mayEdit = mayEdit;
    this.frameLength = 1 / (file.frameRate || USUAL_FRAME_RATE);
    this.boxes = h("div.boxes");
    this.spot = h("div.box.spot", { hidden: true });
    this.frame = h(
      file.stream ? "div.frame.screen" : "div.frame",
      { onpointerdown: (event) => this.drag(event) },
      this.spot,
      this.boxes,
    );
    this.subpicture = file.stream && new Subpicture(file);
    if (this.subpicture) this.frame.prepend(this.subpicture.element);
    this.stage = h(file.picture ? "div.stage.zoomable" : "div.stage", {}, this.frame);
    this.zoom = file.picture ? new Zoom(this.stage, this.frame, file) : null;
    this.note = h("span.note");
    this.readout = h("time");
    this.button = h("button.play", { ariaLabel: "Play", onclick: () => this.toggle() });
    this.sound = h("button.quiet", { title: "Mute (-)", onclick: () => this.toggleSound() }, "Mute");
    this.sound.ariaPressed = sessionStorage.muted ?? "false";
    this.pen = h("button.quiet.pen", { onclick: () => this.setPen(!this.fingerDraws) }, "Draw a box");
    const transport = h(
      "div.transport",
      {},
      this.zoom?.element ?? [this.button, this.readout],
      this.note,
      !file.missing && [h("span.note.hint", {}, "Drag a box over the picture to add a line."), this.pen],
      !file.picture && this.sound,
      document.fullscreenEnabled && h("button.quiet", { onclick: () => this.toggleFullScreen() }, "Full screen"),
    );
    this.element = h("div.player", {}, this.stage, transport);
    this.element.style.setProperty("--aspect", `${file.aspect ?? file.width / file.height}`);

    if (file.missing) this.showNothing();
    else if (file.picture || (file.stream && !file.pieces)) this.useStills();
    else if (file.direct) this.useFile();
    else this.usePieces();
  }

  useFile() {
    this.useVideo(() => this.usePieces()).src = `api/files/${this.file.id}/video`;
  }

  usePieces() {
    const cannot = "This browser cannot play the file, so single frames are shown.";
    if (!PieceFeed.suits(this.file)) return this.useStills(cannot);
    const video = this.useVideo(() => this.useStills(cannot));
    const onFailure = ({ message }) => this.useStills(`${sentence(message)} Press play to try again.`, { retry: true });
    this.feed = new PieceFeed(video, this.file, {
      wanted: () => (this.placed ? video.currentTime : this.time),
      onFailure,
    });
  }

  useVideo(otherwise) {
    const { playing } = this;
    this.close();
    const fallBack = () => video === this.video && otherwise();
    const start = () => {
      if (video !== this.video) return;
      this.placed = true;
      this.seek(this.time);
      if (this.playsWhenPlaced) this.play();
    };
    const video = h("video", {
      playsInline: true,
      muted: this.sound.ariaPressed === "true",
      onerror: fallBack,
      // With a codec that it lacks, a browser may play the sound alone.
      onloadedmetadata: () => (video.videoWidth ? start() : fallBack()),
      onseeked: () => this.seekAgain && this.seek(this.time),
      onplay: () => this.showState(),
      onpause: () => this.showState(),
    });
    this.frame.prepend((this.video = video));
    if (playing) this.play();
    return video;
  }

  showState() {
    this.button.classList.toggle("playing", this.playing);
    this.button.ariaLabel = this.playing ? "Pause" : "Play";
    this.follow();
  }

  useStills(reason, { retry = false } = {}) {
    this.close();
    this.button.disabled = !retry;
    this.showState();
    if (reason) this.note.textContent = reason;
    this.still = h("img", { alt: "", draggable: false, onload: () => this.loadStill() });
    this.still.onerror = () => {
      this.frame.classList.add("unavailable");
      this.loadStill();
    };
    this.frame.prepend(this.still);
    this.stillTime = null;
    this.loadStill();
  }

  showNothing() {
    this.button.disabled = true;
    this.frame.classList.add("unavailable");
  }

  /** One frame at a time: dragging along the timeline would otherwise queue hundreds. */
  loadStill() {
    if (!this.still?.complete || this.stillTime === this.time) return;
    this.stillTime = this.time;
    this.frame.classList.remove("unavailable");
    this.still.src = frameAddress(this.file, {
      time: this.time + INTO_FRAME_SECONDS,
      width: this.zoom ? null : STILL_WIDTH,
    });
  }

  get playing() {
    return Boolean(this.video) && (this.playsWhenPlaced || !this.video.paused);
  }

  /** When the frame that shows at `time` began, counted in whole frames from a time known to begin one. */
  frameStart(known = this.selected?.start ?? 0, time = this.time) {
    const frames = Math.floor((time + INTO_FRAME_SECONDS - known) / this.frameLength);
    return Math.max(0, Number((known + frames * this.frameLength).toFixed(6)));
  }

  /** A seek waits for the one under way, for the same reason as a still does. */
  seek(time) {
    const { video } = this;
    this.time = clamp(time, 0, this.file.duration);
    this.seekAgain = Boolean(video?.seeking);
    if (this.placed && !this.seekAgain) video.currentTime = this.time + INTO_FRAME_SECONDS;
    this.loadStill();
    this.draw();
  }

  step(frames) {
    this.pause();
    this.seek(this.time + frames * this.frameLength);
  }

  play() {
    if (this.still && !this.button.disabled) {
      this.note.textContent = "";
      this.usePieces();
    }
    this.playsWhenPlaced = Boolean(this.video) && !this.placed;
    // A browser may refuse to start unasked; the button still works.
    if (this.placed) this.video.play().catch(() => this.showState());
    this.showState();
  }

  playSpan(start, end) {
    this.seek(start);
    this.play();
    this.stopAt = end;
  }

  pause() {
    this.stopAt = null;
    this.playsWhenPlaced = false;
    this.video?.pause();
    this.showState();
  }

  /** It stays so for the next hit. */
  toggleSound() {
    const muted = this.sound.ariaPressed !== "true";
    sessionStorage.muted = this.sound.ariaPressed = `${muted}`;
    if (this.video) this.video.muted = muted;
  }

  async toggleFullScreen() {
    await (document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen());
  }

  get fingerDraws() {
    return this.pen.ariaPressed === "true";
  }

  setPen(drawing) {
    this.pen.ariaPressed = `${drawing}`;
    this.frame.classList.toggle("drawable", drawing);
  }

  /** Marks the rows of a hit. In a picture the rest is dimmed, and small rows are enlarged. @param {Line[]} lines */
  showHit(lines) {
    this.found = lines;
    if (!this.zoom || !lines.length) return;
    const box = [Math.min, Math.min, Math.max, Math.max].map((pick, side) =>
      pick(...lines.map(({ box }) => box[side])),
    );
    place(this.spot, box, this.file);
    this.zoom.onto(box, Math.min(...lines.map(({ box }) => Math.min(box[3] - box[1], box[2] - box[0]))));
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  follow() {
    cancelAnimationFrame(this.request);
    if (!this.playing) return;
    if (this.placed && !this.video.seeking && !this.seekAgain) this.time = this.video.currentTime;
    if (this.stopAt && this.time >= this.stopAt - this.frameLength) this.pause();
    this.draw();
    this.request = requestAnimationFrame(() => this.follow());
  }

  /**
   * While editing, a drag draws a box; a finger's only after "Draw a box", as it is more often meant to scroll.
   * Any other drag moves a zoomed picture. A click picks the line under it, or else plays or pauses.
   * @param {PointerEvent} down
   */
  drag(down) {
    if (down.button || this.file.missing) return;
    const { frame, file } = this;
    const area = frame.getBoundingClientRect();
    const point = ({ clientX, clientY }) => [
      Math.round(clamp((clientX - area.left) / area.width, 0, 1) * file.width),
      Math.round(clamp((clientY - area.top) / area.height, 0, 1) * file.height),
    ];
    const outline = h("div.box.subtitle.drawing");
    const isFinger = down.pointerType === "touch";
    const draws = this.mayEdit() && (!isFinger || this.fingerDraws);
    let [box, dragged] = [null, false];
    frame.setPointerCapture(down.pointerId);
    frame.onpointermove = (move) => {
      dragged ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) >= LEAST_DRAG_PIXELS;
      if (dragged && !draws && !isFinger) this.stage.scrollBy(-move.movementX, -move.movementY);
      if (!dragged || !draws) return;
      const [[x, y], [u, v]] = [point(down), point(move)];
      box = [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
      this.pause();
      frame.append(place(outline, box, file));
    };
    frame.onpointerup = frame.onpointercancel = ({ type }) => {
      frame.onpointermove = frame.onpointerup = frame.onpointercancel = null;
      outline.remove();
      if (type === "pointercancel") return;
      const [picked] = [...this.drawn].find(([, element]) => element === down.target) ?? [];
      if (!dragged) return picked ? this.onPick(picked) : this.toggle();
      if (!(box && box[0] < box[2] && box[1] < box[3])) return;
      this.setPen(false);
      if (document.fullscreenElement) document.exitFullscreen(); // the editor is outside the player
      this.onBox(box);
    };
  }

  draw() {
    const now = this.time + INTO_FRAME_SECONDS;
    const isShowing = (line) => this.file.picture || (line.start <= now && now < line.end);
    const showing = this.file.lines.filter((line) => isShowing(line) && (!line.dropped || line === this.selected));
    for (const [line, box] of this.drawn) {
      if (showing.includes(line)) continue;
      box.remove();
      this.drawn.delete(line);
    }
    for (const line of showing) {
      if (!this.drawn.has(line)) this.drawn.set(line, this.boxes.appendChild(h("div")));
      const box = place(this.drawn.get(line), line.boxAt(now), this.file);
      box.className = `box ${line.role}${line === this.selected ? " selected" : ""}`;
      box.classList.toggle("found", this.found.includes(line));
      box.title = line.text ?? "";
    }
    this.subpicture?.show(showing, now, Boolean(this.video));
    this.spot.hidden = !this.zoom || this.mayEdit() || !this.found.includes(this.selected);
    fill(this.readout, h("b", {}, clock(this.time, 2)), ` / ${clock(this.file.duration)}`);
    this.onTime(this.time);
  }

  close() {
    const { video, feed, still } = this;
    this.video = this.feed = this.still = null;
    this.placed = this.playsWhenPlaced = false;
    this.frame.classList.remove("unavailable");
    feed?.close();
    still?.remove();
    // Without this the download, and its connection, would stay open.
    video?.removeAttribute("src");
    video?.load();
    video?.remove();
  }
}
