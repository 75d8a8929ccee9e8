// The video with its boxes. It plays from the file, else from converted pieces; at worst single frames stand in.

import { clamp, clock, fill, h, place, sentence } from "./dom.js";
import { PieceFeed } from "./pieces.js";
import { frameAddress } from "./server.js";

const STILL_WIDTH = 1600;
const USUAL_FRAME_RATE = 25;
// Browsers round times, so a seek to a frame's very start may show the frame before.
const INTO_FRAME_SECONDS = 0.002;
const LEAST_DRAG_PIXELS = 8; // a shorter one is a click

export class Player {
  /** `onBox` gets a box that the user drew, in the file's pixels. */
  constructor(file, { onTime, onPick, onBox }) {
    Object.assign(this, { file, onTime, onPick, onBox, time: 0, selected: null, video: null, stopAt: null });
    this.frameLength = 1 / (file.frameRate || USUAL_FRAME_RATE);
    this.boxes = h("div.boxes");
    this.drawn = new Map();
    this.frame = h("div.frame", { onpointerdown: (event) => this.drag(event) }, this.boxes);
    this.note = h("span.note", {}, !file.missing && "Drag a box over the picture to add a line.");
    this.readout = h("time");
    this.button = h("button.play", { ariaLabel: "Play", onclick: () => this.toggle() });
    const transport = h("div.transport", {}, !file.picture && [this.button, this.readout], this.note);
    this.element = h("div.player", {}, h("div.stage", {}, this.frame), transport);
    this.element.style.setProperty("--aspect", file.width / file.height);

    if (file.missing) this.showNothing();
    else if (file.picture) this.useStills();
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
    this.feed = new PieceFeed(video, this.file, { wanted: () => this.time, onFailure });
  }

  useVideo(otherwise) {
    const { playing } = this;
    this.close();
    const fallBack = () => video === this.video && otherwise();
    const showState = () => {
      this.button.classList.toggle("playing", this.playing);
      this.button.ariaLabel = this.playing ? "Pause" : "Play";
      this.follow();
    };
    const video = h("video", {
      playsInline: true,
      onerror: fallBack,
      // With a codec that it lacks, a browser may play the sound alone.
      onloadedmetadata: () => (video.videoWidth ? this.seek(this.time) : fallBack()),
      onseeked: () => this.seekAgain && this.seek(this.time),
      onplay: showState,
      onpause: showState,
    });
    this.frame.prepend((this.video = video));
    if (playing) this.play();
    return video;
  }

  useStills(reason, { retry = false } = {}) {
    this.close();
    this.button.disabled = !retry;
    this.button.classList.remove("playing");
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
    this.still.src = frameAddress(this.file, { time: this.time + INTO_FRAME_SECONDS, width: STILL_WIDTH });
  }

  get playing() {
    return Boolean(this.video) && !this.video.paused;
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
    if (video?.readyState && !this.seekAgain) video.currentTime = this.time + INTO_FRAME_SECONDS;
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
    // A browser may refuse to start unasked; the button still works.
    this.video?.play().catch(() => {});
  }

  playSpan(start, end) {
    this.seek(start);
    this.play();
    this.stopAt = end;
  }

  pause() {
    this.stopAt = null;
    this.video?.pause();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  follow() {
    cancelAnimationFrame(this.request);
    if (!this.playing) return;
    if (this.video.readyState && !this.video.seeking && !this.seekAgain) this.time = this.video.currentTime;
    if (this.stopAt && this.time >= this.stopAt - this.frameLength) this.pause();
    this.draw();
    this.request = requestAnimationFrame(() => this.follow());
  }

  /** A drag draws a box. A click picks the line under it, or else plays or pauses. */
  drag(down) {
    if (down.button || this.file.missing) return;
    const { frame, file } = this;
    const area = frame.getBoundingClientRect();
    const point = ({ clientX, clientY }) => [
      Math.round(clamp((clientX - area.left) / area.width, 0, 1) * file.width),
      Math.round(clamp((clientY - area.top) / area.height, 0, 1) * file.height),
    ];
    const outline = h("div.box.subtitle.drawing");
    let box = null;
    frame.setPointerCapture(down.pointerId);
    frame.onpointermove = (move) => {
      if (!box && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < LEAST_DRAG_PIXELS) return;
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
      if (!box) return picked ? this.onPick(picked) : this.toggle();
      if (box[0] < box[2] && box[1] < box[3]) this.onBox(box);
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
      box.title = line.text ?? "";
    }
    fill(this.readout, h("b", {}, clock(this.time, 2)), ` / ${clock(this.file.duration)}`);
    this.onTime(this.time);
  }

  close() {
    const { video, feed, still } = this;
    this.video = this.feed = this.still = null;
    this.frame.classList.remove("unavailable");
    feed?.close();
    still?.remove();
    // Without this the download, and its connection, would stay open.
    video?.removeAttribute("src");
    video?.load();
    video?.remove();
  }
}
