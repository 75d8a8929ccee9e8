// One file: its player, its timeline, and the review of its lines.

import { ROLES, capital, chooser, clock, counted, emptyState, fill, h, key, toast } from "./dom.js";
import { editor } from "./editor.js";
import { LineList } from "./lines.js";
import { Player } from "./player.js";
import { address, ask, get, putCorrection } from "./server.js";
import { Timeline } from "./timeline.js";

const JUMP_SECONDS = 2;
const DOWNLOADS = [["s", "srt", "SRT"], ["v", "vtt", "WebVTT"], ["x", "ass", "ASS"]];

export async function showReview(route) {
  return new Review(await get(`files/${encodeURIComponent(route.file)}`), route);
}

class Review {
  constructor(file, route) {
    Object.assign(this, { file, route, title: file.name, role: "", doubtfulFirst: !route.line, editing: null });
    this.history = [];
    this.saving = Promise.resolve();
    this.element = h("div.review");
  }

  open() {
    const { file } = this;
    const onSeek = (time, line) => {
      if (line) this.select(line);
      this.player.seek(time);
    };
    this.timelines = file.picture ? [] : [new Timeline(file, { onSeek })];
    if (Timeline.needsCloseUp(file)) this.timelines.push(new Timeline(file, { onSeek, closeUp: true }));
    this.player = new Player(file, {
      onTime: (time) => this.timelines.forEach((timeline) => timeline.showTime(time)),
      onPick: (line) => this.select(line),
    });
    this.list = new LineList(file, { onPick: (line) => this.visit(line), onKey: (name) => this.onKey(name) });
    this.controls = h("div.controls");
    const nothing = emptyState("No text was found", "Nothing in this file looked like a line of text.");
    fill(
      this.element,
      h("section.watch", {}, this.heading(), notices(file), this.player.element, this.timelines.map((one) => one.element)),
      h("section.check", { ariaLabel: "Lines" }, file.lines.length ? [this.controls, this.list.element] : nothing),
    );
    this.arrange();
    this.list.element.focus();
    window.onbeforeunload = (event) => void (this.editing?.isEdited() && event.preventDefault());

    const asked = file.lines[this.route.line];
    if (asked) {
      this.select(asked);
      this.list.rows.get(asked).scrollIntoView({ block: "center" });
      this.player.seek(asked.start);
      this.player.play();
    } else if (file.lines.length) this.visit(this.list.lines[0]);
    else this.player.seek(0);
  }

  mayLeave() {
    return this.stopEditing();
  }

  close() {
    this.player.close();
    for (const timeline of this.timelines) timeline.close();
    window.onbeforeunload = null;
  }

  heading() {
    const { file, line, ...back } = this.route;
    const buttons = DOWNLOADS.map(([name, suffix, label]) =>
      h("button", { onclick: () => this.download(suffix), title: `Download the subtitles (${name})` }, `↓ ${label}`),
    );
    return h(
      "header",
      {},
      h("a.back", { href: address("#", back), ariaLabel: back.q ? "Back to the hits" : "All files" }, "←"),
      h("div.name", {}, h("h1", {}, this.file.name), h("div.folder", {}, this.file.folder)),
      !this.file.picture && h("div.downloads", {}, buttons),
    );
  }

  /** Sorts and filters the list. A correction does not, so that rows stay where they are while one works. */
  arrange(changes = {}) {
    if (!this.stopEditing()) return;
    Object.assign(this, changes);
    const doubt = (line) => (this.doubtfulFirst && line.doubtful ? 1 + (line.role === "subtitle") : 0);
    const lines = this.file.lines.filter((line) => !this.role || line.role === this.role);
    this.list.show(lines.sort((one, other) => doubt(other) - doubt(one) || one.start - other.start));
    this.refresh();
    const { selected } = this.list;
    if (selected && lines.length) this.select(lines.includes(selected) ? selected : lines[0]);
  }

  refresh() {
    const { lines, picture } = this.file;
    const doubtful = lines.filter((line) => line.doubtful).length;
    const roles = ROLES.filter((role) => role === this.role || lines.some((line) => line.role === role));
    const orders = [[true, "Doubtful first"], [false, picture ? "Top down" : "By time"]];
    fill(
      this.controls,
      h("h2", {}, counted(lines.length, "line"), h("small", {}, doubtful ? `${doubtful} to check` : "none doubtful")),
      chooser("Order", orders, this.doubtfulFirst, (doubtfulFirst) => this.arrange({ doubtfulFirst })),
      (roles.length > 1 || this.role) &&
        chooser("Role", [["", "All"], ...roles.map((role) => [role, capital(role)])], this.role, (role) =>
          this.arrange({ role }),
        ),
    );
    for (const timeline of this.timelines) timeline.draw();
    this.player.draw();
  }

  select(line) {
    if (!line || !this.stopEditing()) return false;
    if (!this.list.lines.includes(line)) this.arrange({ role: "" });
    this.list.select(line);
    for (const part of [this.player, ...this.timelines]) {
      part.selected = line;
      part.draw();
    }
    return true;
  }

  visit(line) {
    if (this.select(line)) this.player.seek(this.player.playing ? line.start : (line.start + line.end) / 2);
  }

  edit(line) {
    if (this.editing) return this.editing.focus();
    const onSave = async (correction) => {
      await this.store(line, () => correction);
      this.stopEditing({ discard: true });
      toast("Saved");
      this.visit(this.list.neighbour(1));
    };
    this.player.video?.pause();
    this.editing = editor(this.file, line, { onSave, onCancel: () => this.stopEditing({ discard: true }) });
    this.list.select(line);
    this.list.refresh(line, this.editing.element);
    this.editing.focus();
  }

  /** False if the editor holds typing, which a stray click must not throw away. */
  stopEditing({ discard = false } = {}) {
    if (!this.editing) return true;
    if (!discard && this.editing.isEdited()) {
      toast("Save this line with Enter, or leave it with Esc.");
      this.editing.focus();
      return false;
    }
    this.editing = null;
    this.list.refresh(this.list.selected);
    this.list.element.focus({ preventScroll: true });
    return true;
  }

  /** Stores what `makeCorrection` returns. Saves run in order, each seeing the result of the one before. */
  store(line, makeCorrection, { undoable = true } = {}) {
    const saved = this.saving.then(async () => {
      const [before, correction] = [line.correction, makeCorrection()];
      const result = await putCorrection(this.file, line, correction).catch((error) => {
        if (error.status !== 409) throw error;
        return this.storeAfterRescan(line, correction);
      });
      Object.assign(line, result, { number: line.number });
      if (undoable) this.history.push([line, before]);
      if (!this.editing || line !== this.list.selected) this.list.refresh(line);
      this.refresh();
    });
    this.saving = saved.catch(() => {});
    return saved;
  }

  async storeAfterRescan(line, correction) {
    const fresh = await get(`files/${this.file.id}`);
    const { time } = line.still;
    const twins = fresh.lines.filter(
      (other) => other.machine.text === line.machine.text && other.start <= time && time <= other.end,
    );
    if (twins.length !== 1) throw new Error("Not saved: the file has been scanned again. Reload the page.");
    return putCorrection(fresh, twins[0], correction);
  }

  change(line, message, makeChanges) {
    const correction = () => ({ ...line.correction, ...makeChanges() });
    this.store(line, correction).then(() => toast([message, " · undo with ", key("u")]), complain);
  }

  async undo() {
    await this.saving;
    if (!this.history.length) return toast("Nothing to undo");
    const [line, before] = this.history.pop();
    try {
      await this.store(line, () => before, { undoable: false });
    } catch (error) {
      this.history.push([line, before]);
      return complain(error);
    }
    this.visit(line);
    toast("Undone");
  }

  async download(suffix) {
    await this.saving;
    if (!this.file.lines.some((line) => line.role === "subtitle" && line.text && !line.dropped)) {
      return toast(["There are no subtitles to download. ", key("1"), " makes a line one."], "error");
    }
    try {
      const href = URL.createObjectURL(await (await ask(`files/${this.file.id}/subtitles.${suffix}`)).blob());
      h("a", { href, download: `${this.file.name.replace(/\.[^.]*$/, "")}.${suffix}` }).click();
      const gaps = shortcomings(this.file);
      if (gaps.length) toast(`The download is incomplete. ${gaps.join(" ")}`, "error");
    } catch (error) {
      complain(error);
    }
  }

  onKey(name) {
    const action = { ...this.fileKeys(), ...(this.list.selected && this.lineKeys(this.list.selected)) }[name];
    if (action && (name === "Enter" || this.stopEditing())) action();
    return Boolean(action);
  }

  fileKeys() {
    const { player } = this;
    const move = (step) => () => this.visit(this.list.neighbour(step));
    return {
      ...{ ArrowDown: move(1), j: move(1), ArrowUp: move(-1), k: move(-1) },
      Home: () => this.visit(this.list.lines[0]),
      End: () => this.visit(this.list.lines.at(-1)),
      o: () => this.arrange({ doubtfulFirst: !this.doubtfulFirst }),
      u: () => this.undo(),
      ...(!this.file.picture && {
        " ": () => player.toggle(),
        ArrowLeft: () => player.seek(player.time - JUMP_SECONDS),
        ArrowRight: () => player.seek(player.time + JUMP_SECONDS),
        ",": () => player.step(-1),
        ".": () => player.step(1),
        ...Object.fromEntries(DOWNLOADS.map(([name, suffix]) => [name, () => this.download(suffix)])),
      }),
    };
  }

  lineKeys(line) {
    const drop = () => this.change(line, line.dropped ? "Brought back" : "Dropped", () => ({ dropped: !line.dropped }));
    const now = this.player.frameStart(line.start);
    const setRole = (role) => () =>
      this.change(line, `Now ${role}`, () => ({ role: role === line.machine.role ? null : role }));
    return {
      Enter: () => this.edit(line),
      a: () => {
        if (line.text) this.change(line, "Accepted", () => ({ text: line.text }));
        this.visit(this.list.neighbour(1));
      },
      ...{ d: drop, Delete: drop },
      r: () => this.change(line, "Back to the machine's reading", () => NO_CORRECTION),
      ...(!this.file.picture && {
        "[": () => this.change(line, `Starts at ${clock(now, 2)}`, () => ({ times: [now, line.end] })),
        "]": () => this.change(line, `Ends at ${clock(now, 2)}`, () => ({ times: [line.start, now] })),
        ...Object.fromEntries(ROLES.map((role, place) => [place + 1, setRole(role)])),
      }),
    };
  }
}

const NO_CORRECTION = { text: null, times: null, role: null, dropped: false };

function complain(error) {
  toast(capital(error.message), "error");
}

function shortcomings({ lost, lines }) {
  const ranges = (spans) => spans.slice(0, 4).map(([start, end]) => `${clock(start)}–${clock(end)}`).join(", ");
  const unread = lines.filter((line) => line.role === "subtitle" && !line.text && !line.dropped);
  return [
    lost.length && `The file is damaged: text may be lost at ${ranges(lost)}.`,
    unread.length && `${counted(unread.length, "subtitle")} could not be read: ${ranges(unread.map((line) => [line.start, line.end]))}.`,
  ].filter(Boolean);
}

function notices({ missing, replaced, changed, partial, lost }) {
  const ranges = lost.map(([start, end]) => `${clock(start)}–${clock(end)}`).join(", ");
  return [
    replaced && "Another video now has this path. These corrections wait until this one is indexed elsewhere.",
    missing && !replaced && "The file is not where it was indexed. Its lines can still be searched, corrected and downloaded.",
    changed && "The file has changed since it was scanned. Run overtext index on it again.",
    partial && (ranges ? `The file is damaged: ${ranges} could not be read.` : "Only a part of this file was scanned."),
  ].map((text) => text && h("p.notice", {}, text));
}
