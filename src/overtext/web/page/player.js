// The video with its boxes. Where the browser cannot play a file, the server's frames stand in.

import { clock, fill, h, place } from "./dom.js";
import { frameAddress } from "./server.js";

const STILL_WIDTH = 1600;
const USUAL_FRAME_RATE = 25;
// Browsers round times, so a seek to a frame's very start may show the frame before.
const INTO_FRAME_SECONDS = 0.002;
const SLIGHT_SECONDS = 0.25; // headers and browsers differ by this much on a video's length

export class Player {
  constructor(file, { onTime, onPick }) {
    Object.assign(this, { file, onTime, onPick, time: 0, selected: null, video: null });
    this.frameLength = 1 / (file.frameRate || USUAL_FRAME_RATE);
    this.origin = Math.max(0, file.origin ?? 0);
    this.boxes = h("div.boxes");
    this.drawn = new Map();
    this.frame = h("div.frame", {}, this.boxes);
    this.note = h("span.note");
    this.readout = h("time");
    this.button = h("button.play", { ariaLabel: "Play", onclick: () => this.toggle() });
    const transport = h("div.transport", {}, this.button, this.readout, this.note);
    this.element = h("div.player", {}, h("div.stage", {}, this.frame), !file.picture && transport);
    this.element.style.setProperty("--aspect", file.width / file.height);

    if (file.missing) this.showNothing();
    else if (file.picture) this.useStills();
    else this.useVideo();
  }

  useVideo() {
    const fallBack = () => this.video && this.useStills();
    const showState = () => {
      this.button.classList.toggle("playing", this.playing);
      this.button.ariaLabel = this.playing ? "Pause" : "Play";
      this.follow();
    };
    this.video = h("video", {
      src: `api/files/${this.file.id}/video`,
      playsInline: true,
      onclick: () => this.toggle(),
      onerror: fallBack,
      onloadedmetadata: ({ target }) => this.canFollow(target) || fallBack(),
      onplay: showState,
      onpause: showState,
    });
    this.frame.prepend(this.video);
  }

  canFollow({ videoWidth, duration }) {
    // Where timestamps start late, only the length shows whether this browser counts as the file does.
    const timesAgree = this.origin < SLIGHT_SECONDS || duration > this.origin + this.file.duration - SLIGHT_SECONDS;
    // With a codec that it lacks, a browser may play the sound alone.
    return videoWidth > 0 && timesAgree;
  }

  useStills() {
    this.close();
    this.button.disabled = true;
    this.note.textContent = "This browser cannot play the file, so single frames are shown.";
    this.still = h("img", { alt: "", onload: () => this.loadStill() });
    this.still.onerror = () => {
      this.frame.classList.add("unavailable");
      this.loadStill();
    };
    this.frame.prepend(this.still);
    // On its first frame a line may still be fading in.
    this.seek(this.time === this.selected?.start ? this.selected.still.time : this.time);
  }

  showNothing() {
    this.button.disabled = true;
    this.frame.classList.add("unavailable");
  }

  /** One frame at a time: dragging along the timeline would otherwise queue hundreds. */
  loadStill() {
    if (!this.still.complete || this.stillTime === this.time) return;
    this.stillTime = this.time;
    this.frame.classList.remove("unavailable");
    this.still.src = frameAddress(this.file, { time: this.time + INTO_FRAME_SECONDS, width: STILL_WIDTH });
  }

  get playing() {
    return Boolean(this.video) && !this.video.paused;
  }

  /** When the frame now showing began, counted in whole frames from a time known to begin one. */
  frameStart(known) {
    const frames = Math.floor((this.time + INTO_FRAME_SECONDS - known) / this.frameLength);
    return Math.max(0, Number((known + frames * this.frameLength).toFixed(6)));
  }

  seek(time) {
    this.time = Math.max(0, Math.min(time, this.file.duration));
    if (this.video) this.video.currentTime = this.origin + this.time + INTO_FRAME_SECONDS;
    else if (this.still) this.loadStill();
    this.draw();
  }

  step(frames) {
    this.video?.pause();
    this.seek(this.time + frames * this.frameLength);
  }

  play() {
    // A browser may refuse to start unasked; the button still works.
    this.video?.play().catch(() => {});
  }

  toggle() {
    if (this.playing) this.video.pause();
    else this.play();
  }

  follow() {
    cancelAnimationFrame(this.request);
    if (!this.playing) return;
    this.time = Math.max(0, this.video.currentTime - this.origin);
    this.draw();
    this.request = requestAnimationFrame(() => this.follow());
  }

  draw() {
    const now = this.time + INTO_FRAME_SECONDS;
    const isShowing = (line) => this.file.picture || (line.start <= now && now < line.end);
    const showing = this.file.lines.filter((line) => isShowing(line) && !line.dropped);
    for (const [line, box] of this.drawn) {
      if (showing.includes(line)) continue;
      box.remove();
      this.drawn.delete(line);
    }
    for (const line of showing) {
      if (!this.drawn.has(line)) {
        this.drawn.set(line, this.boxes.appendChild(h("div", { onclick: () => this.onPick(line) })));
      }
      const box = place(this.drawn.get(line), boxAt(line, now), this.file);
      box.className = `box ${line.role}${line === this.selected ? " selected" : ""}`;
      box.title = line.text ?? "";
    }
    fill(this.readout, h("b", {}, clock(this.time, 2)), ` / ${clock(this.file.duration)}`);
    this.onTime(this.time);
  }

  close() {
    const { video } = this;
    this.video = null;
    // Without this the download, and its connection, would stay open.
    video?.removeAttribute("src");
    video?.load();
    video?.remove();
  }
}

function boxAt({ box, path }, time) {
  if (!path.length) return box;
  const next = path.findIndex(([when]) => when > time);
  if (next <= 0) return path.at(next)[1];
  const [[since, from], [until, to]] = [path[next - 1], path[next]];
  return from.map((edge, side) => edge + ((to[side] - edge) * (time - since)) / (until - since));
}
