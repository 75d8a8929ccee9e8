// Plays a file that the browser cannot: the server converts the piece that is wanted, and it is fed in as it comes.

import { ask } from "./server.js";

// A piece costs the server a seek, so those for playing are long. They begin to play as soon as they begin to arrive.
const STEPS_WHEN = { paused: 4, playing: 24 }; // of the server's grid, of 0.64 s each
const AHEAD_SECONDS = 10;
const KEPT_SECONDS = 60; // on either side of the playhead, in memory
const SLIGHT_SECONDS = 0.05; // picture and sound end this near each other
const ROUNDING_SECONDS = 0.001;

export class PieceFeed {
  /** @param {import("./review.js").File} file */
  static suits({ pieces }) {
    return Boolean(pieces && window.MediaSource?.isTypeSupported(pieces.type));
  }

  /** @type {(AbortController & { start: number }) | null} */
  loading = null;
  /** @type {SourceBuffer} */
  buffer;
  source = new MediaSource();
  closed = false;

  /** `wanted` gives the time that is to show. @param {HTMLVideoElement} video */
  constructor(video, file, { wanted, onFailure }) {
    this.video = video;
    this.file = file;
    this.wanted = wanted;
    this.onFailure = onFailure;
    const open = () => {
      URL.revokeObjectURL(video.src);
      this.buffer = this.source.addSourceBuffer(file.pieces.type);
      this.source.duration = file.duration;
      for (const type of ["seeking", "play", "timeupdate", "waiting"]) video.addEventListener(type, () => this.fill());
      this.fill();
    };
    this.source.addEventListener("sourceopen", open, { once: true });
    video.src = URL.createObjectURL(this.source);
  }

  async fill() {
    if (this.closed) return;
    const { video, file, loading } = this;
    const { grid } = file.pieces;
    const time = Math.min(this.wanted(), file.duration - SLIGHT_SECONDS);
    const ready = this.readyUntil(time);
    if (loading) {
      const soon =
        loading.start <= (ready ?? time) + grid && time <= (this.readyUntil(loading.start) ?? loading.start) + 2 * grid;
      return soon || loading.abort();
    }
    if (ready >= file.duration - SLIGHT_SECONDS && ready !== null)
      return this.source.readyState === "open" && this.source.endOfStream();
    if (ready !== null && ready - time > (video.paused ? grid : AHEAD_SECONDS)) return;
    const first = Math.max(0, Math.floor((ready === null ? time : ready + SLIGHT_SECONDS) / grid));
    const end = Math.min(file.duration, (first + STEPS_WHEN[video.paused ? "paused" : "playing"]) * grid);
    const { signal } = (this.loading = Object.assign(new AbortController(), { start: first * grid }));
    try {
      await this.load(first * grid, end, time, signal);
      if (!(this.readyUntil(time) > (ready ?? time))) throw new Error("the video cannot be converted here");
    } catch (error) {
      if (!signal.aborted) return this.onFailure(error);
    }
    this.loading = null;
    this.fill();
  }

  /** The end of what is buffered from `time` on, or null. */
  readyUntil(time) {
    const { buffered } = this.buffer;
    for (let range = 0; range < buffered.length; range += 1) {
      if (buffered.start(range) <= time + ROUNDING_SECONDS && time < buffered.end(range)) return buffered.end(range);
    }
    return null;
  }

  async load(start, end, time, signal) {
    const { buffer, file } = this;
    const response = await ask(`files/${file.id}/piece`, { start, end }, { signal });
    if (this.source.readyState === "open") buffer.abort(); // the last piece may have been cut off in a fragment
    for (const [from, to] of [
      [0, time - KEPT_SECONDS],
      [time + KEPT_SECONDS, this.source.duration],
    ]) {
      if (from < to) await this.updated(() => buffer.remove(from, to));
    }
    buffer.timestampOffset = start;
    const reader = response.body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      await this.updated(() => buffer.appendBuffer(part.value));
    }
  }

  updated(act) {
    return new Promise((resolve) => {
      this.buffer.onupdateend = resolve;
      act();
    });
  }

  close() {
    this.closed = true;
    this.loading?.abort();
  }
}
