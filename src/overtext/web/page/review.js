// One file: its player, its timelines and its list, kept in step with each other and with the lines.

import * as changes from "./changes.js";
import { Checklist } from "./checklist.js";
import { DOWNLOADS, commandsOf } from "./commands.js";
import { fill, h, key, sentence, toast } from "./dom.js";
import { Line, byTime, markOverlaps } from "./line.js";
import { LineList } from "./list.js";
import { SaveState, fileNotices } from "./notices.js";
import { Player } from "./player.js";
import { Saver } from "./saving.js";
import { address, get } from "./server.js";
import { Timeline } from "./timeline.js";
import { Typing } from "./typing.js";

/**
 * @typedef {object} File As the server describes it.
 * @property {number} id
 * @property {string} name
 * @property {string} folder
 * @property {{ label: string, pictures: boolean } | null} stream The subtitle stream whose lines these are.
 * @property {number} [aspect] Width over height as it is shown.
 * @property {number} revision Counts its scans.
 * @property {boolean} picture
 * @property {boolean} missing
 * @property {boolean} scanOnly It is a saved scan whose video is not known.
 * @property {boolean} replaced
 * @property {boolean} changed
 * @property {string} command What to run to index it again.
 * @property {{ type: string, grid: number }} [pieces]
 * @property {number} width
 * @property {number} height
 * @property {number} duration
 * @property {number} [frameRate]
 * @property {boolean} [direct] Browsers play it as it is.
 * @property {[number, number][]} lost
 * @property {{ seconds: number, heights: number }} mergeGap The furthest apart that lines may be to be merged.
 * @property {{ id: string, action: any, count: number, undone: boolean }[]} history
 * @property {Line[]} lines
 */

const SHORT_LINE_SECONDS = 6; // such a line would be gone before the eye has found it, so its hit opens paused
const FADED_IN_SECONDS = 1;
const PLAYBACK_KEYS = [" ", "ArrowLeft", "ArrowRight"]; // they leave an open editor as it is
const WATCHING_KEYS = [" ", ",", ".", "+", "=", "-", "/", "?"]; // while watching, any other character starts a search

/** `place` is where an earlier visit left off. */
export async function showReview(route, place) {
  const file = await get(`files/${encodeURIComponent(route.file)}`);
  return new Review({ ...file, lines: file.lines.map((stored) => new Line(stored)) }, route, place);
}

export class Review {
  element = h("div.review");

  /** @param {File} file */
  constructor(file, route, place) {
    this.file = file;
    this.route = route;
    this.earlierPlace = place;
    this.title = file.name;
    // A file that is opened from a search is for watching, until the user chooses to edit.
    this.settings = { role: "", doubtfulFirst: !route.line, following: false, editing: !route.q, ...place?.settings };
    this.typing = new Typing(this);
    this.listeners = new AbortController();
  }

  open() {
    const { file } = this;
    const onKey = (name) => this.run(name);
    this.saver = new Saver(file, {
      onChange: (lines) => this.takeIn(lines),
      onSaved: ({ command, step, previews }, line) => {
        toast([changes.outcome(step.label, command, line), ...(command === "do" ? [" · undo with ", key("u")] : [])]);
        if (!previews.length && !this.list.editor && !this.saver.closed) this.visit(line);
      },
      onHistoryRefused: (reason) =>
        toast(`${sentence(reason)} They show now; try again if you still want to.`, "error"),
    });
    const mayEdit = () => this.settings.editing;
    this.saveState = new SaveState(this.saver, { onInsist: (change) => this.insist(change) });
    this.player = new Player(file, {
      onTime: (time) => this.showTime(time),
      onPick: (line) => this.select(line),
      onBox: (box) => this.typing.addFromBox(box),
      mayEdit,
    });
    const timing = {
      onSeek: (time, line) => (!line || this.select(line)) && this.player.seek(time),
      onRetime: (line, times) =>
        this.typing.close() && this.attempt(() => this.saver.make(changes.retime(line, times))),
      snap: (time, line) => this.player.frameStart(line.start, time),
      mayEdit,
    };
    this.timelines = Timeline.spansFor(file).map((span) => new Timeline(file, span, timing));
    this.list = new LineList(file, { onPick: (line) => this.visit(line), onKey });
    this.checklist = new Checklist(file, this.settings, { onArrange: (changed) => this.arrange(changed), onKey });
    const timelines = this.timelines.map(({ element }) => element);
    fill(
      this.element,
      h("section.watch", {}, this.heading(), fileNotices(file), this.player.element, timelines),
      h("section.check", { ariaLabel: "Lines" }, this.checklist.element, this.saveState.element, this.list.element),
    );
    markOverlaps(file.lines);
    this.arrange();
    this.list.element.focus({ preventScroll: true });
    this.begin();

    const listen = (type, act) => addEventListener(type, act, { signal: this.listeners.signal });
    listen("beforeunload", (event) => (this.saver.unsaved || this.list.editor?.isEdited) && event.preventDefault());
    listen("pagehide", () => this.saver.close());
    listen("focus", () => this.saver.catchUp());
  }

  /** At the place of an earlier visit, at a hit, or else at the first line. */
  begin() {
    const { route, player, earlierPlace } = this;
    const hit = route.line?.split(",").map(Number) ?? [];
    const number = earlierPlace ? earlierPlace.line : hit[0];
    this.list.found = this.file.lines.filter((one) => route.q && hit.includes(one.number) && !one.gone);
    for (const row of this.list.found) this.list.refresh(row);
    player.showHit(this.list.found);
    const line = this.file.lines.find((one) => one.number === number && !one.gone);
    const moment = Number(route.at) || line?.middle || 0;
    if (this.select(line)) this.list.reveal(line, { centred: true });
    if (earlierPlace) player.seek(earlierPlace.time);
    else if (line && line.end - line.start >= SHORT_LINE_SECONDS && line.role !== "ticker" && !line.path.length) {
      player.seek(line.start + FADED_IN_SECONDS);
      player.play();
    } else if (route.line || !this.list.lines.length) player.seek(moment);
    else this.visit(this.list.lines[0]);
    if (route.line && !line && !earlierPlace)
      toast("The file has been scanned again, and no longer has that line.", "error");
  }

  place() {
    return { line: this.list.selected?.number, time: this.player.time, settings: this.settings };
  }

  async mayLeave() {
    if (!this.typing.close()) return false;
    await this.saver.flush();
    return !this.saver.unsaved || confirm("Some changes are not saved. Leave without them?");
  }

  close() {
    for (const part of [this.saver, this.player, ...this.timelines]) part.close();
    this.listeners.abort();
    document.querySelector("dialog.asking")?.remove();
  }

  heading() {
    const { file, line, at, ...back } = this.route;
    const buttons = DOWNLOADS.map(([name, , label]) =>
      h("button", { onclick: () => this.run(name), title: `Download the subtitles (${name})` }, `↓ ${label}`),
    );
    const label = back.q ? "Back to the hits" : "All files";
    this.backLink = h(
      "a.back",
      { href: address("#", back), ariaLabel: label, title: back.q ? `${label} (Esc)` : label },
      "←",
    );
    const where = [this.file.stream?.label, this.file.folder].filter(Boolean).join(" · ");
    return h(
      "header",
      {},
      this.backLink,
      h("div.name", {}, h("h1", {}, this.file.name), h("div.folder", {}, where)),
      this.saveState.word,
      h("button.primary.edit", { onclick: () => this.run("F2") }, "Edit ", key("F2")),
      !this.file.picture && h("div.downloads", {}, buttons),
    );
  }

  /** Sorts and filters the list. A correction does not, so that rows stay where they are while one works. */
  arrange(changed = {}) {
    if (!this.typing.close()) return;
    Object.assign(this.settings, changed);
    this.element.classList.toggle("watching", !this.settings.editing);
    const { list } = this;
    list.show(this.checklist.arranged());
    if (list.selected) this.mark(list.lines.includes(list.selected) ? list.selected : list.lines[0]);
    this.draw();
  }

  /** Shows these lines as they are now. New ones go after the line before them in time. */
  takeIn(lines) {
    const { list } = this;
    for (const line of new Set([...lines, ...markOverlaps(this.file.lines)])) {
      const listed = list.lines.includes(line);
      if (!listed && this.checklist.admits(line)) {
        const earlier = list.lines.filter((other) => byTime(other, line) <= 0).sort(byTime);
        list.insert(line, list.lines.indexOf(earlier.at(-1)) + 1);
      } else if (listed && line.gone && list.editor?.line !== line) {
        if (line === list.selected) this.mark(list.neighbour(1) ?? list.neighbour(-1));
        list.remove(line);
      } else list.refresh(line);
    }
    this.draw();
  }

  draw() {
    for (const part of [this.checklist, this.saveState, this.player, ...this.timelines]) part.draw();
  }

  showTime(time) {
    for (const timeline of this.timelines) timeline.showTime(time);
    if (!this.settings.following || !this.player.playing || this.player.stopAt || this.list.editor) return;
    const wanted = this.settings.role || "subtitle";
    const shows = (line) => line?.role === wanted && !line.dropped && line.start <= time && time < line.end;
    if (!shows(this.list.selected)) this.select(this.list.lines.find(shows));
  }

  toggleFollowing() {
    const following = !this.settings.following;
    this.arrange({ following, ...(following && { doubtfulFirst: false }) });
  }

  mark(line = null) {
    this.list.select(line);
    for (const part of [this.player, ...this.timelines]) part.selected = line;
    for (const part of [this.player, ...this.timelines]) part.draw();
  }

  select(line) {
    if (!line || !this.typing.close() || line.gone) return false;
    if (!this.list.lines.includes(line)) this.arrange({ role: "" });
    this.mark(line);
    return true;
  }

  visit(line) {
    if (!this.select(line)) return;
    this.player.seek(this.player.playing ? line.start : line.middle);
    this.player.zoom?.centre(line.box);
  }

  insist(refused) {
    this.attempt(() => {
      this.saver.make(changes.insist(refused, this.file.lines));
      this.saver.forget(refused);
    });
  }

  async attempt(act) {
    try {
      await act();
    } catch (error) {
      toast(sentence(error.message), "error");
    }
  }

  /** While the editor is open, a letter is typing even if a stray click took the focus away. */
  onKey(name, typed) {
    const { editor } = this.list;
    if (name === "Escape" && editor) {
      this.typing.discard();
      return true;
    }
    if (typed && !this.settings.editing && !WATCHING_KEYS.includes(name)) {
      /** @type {HTMLInputElement} */ (document.getElementById("query")).select();
      return false;
    }
    if (!editor || PLAYBACK_KEYS.includes(name) || (name.length > 1 && name !== "Enter")) return this.run(name);
    editor.focus();
    return name === "Enter";
  }

  run(name) {
    if (!commandsOf(this)[name]) return false;
    if (PLAYBACK_KEYS.includes(name) || this.typing.close()) this.attempt(() => commandsOf(this)[name]?.());
    return true;
  }
}
