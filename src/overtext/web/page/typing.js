// Opening and closing a review's editor. Whatever leads away from it saves what was typed.

import * as changes from "./changes.js";
import { sentence } from "./dom.js";
import { Editor } from "./editor.js";
import { get } from "./server.js";

export class Typing {
  /** @param {import("./review.js").Review} review */
  constructor(review) {
    this.review = review;
  }

  get editor() {
    return this.review.list.editor;
  }

  open(line) {
    const { file, list, player } = this.review;
    list.editor = new Editor(file, line, {
      onSave: () => this.finish(),
      onSplit: (caret) => this.split(caret),
      onCancel: () => this.discard(),
    });
    player.pause();
    this.review.mark(line);
    this.editor.focus();
  }

  /** False if the typing cannot be saved as it is, and then the editor stays open. */
  close() {
    if (this.editor?.isEdited && !this.editor.attempt(() => this.save())) return false;
    this.discard();
    return true;
  }

  discard() {
    const line = this.editor?.line;
    if (!line) return;
    this.review.list.editor = null;
    line.draft = false;
    this.review.takeIn([line]);
  }

  add(draft) {
    this.review.file.lines.push(draft);
    this.review.takeIn([draft]);
    if (this.review.select(draft)) this.open(draft);
  }

  /** The editor opens at once, so that typing never runs as commands while the box is being read. */
  async addFromBox(box) {
    if (!this.close()) return;
    const { file, player } = this.review;
    this.add(changes.newLine(file, player.frameStart(), box));
    const { editor } = this;
    editor.text.placeholder = "Reading…";
    const { line } = editor;
    const { time } = player;
    try {
      const reading = await get(`files/${file.id}/reading`, { time, box: box.join() });
      editor.offer(reading.text);
      if (line.draft) line.box = line.machine.box = reading.box;
      this.review.takeIn([line]);
      if (!reading.text || file.picture || line.gone) return;
      editor.note.textContent = "Finding its times…";
      const span = await get(`files/${file.id}/times`, { time, box: reading.box.join(), text: reading.text });
      editor.note.textContent = span ? "" : "Its times could not be found. Set them here, or later with [ and ].";
      if (span) this.setFoundTimes(line, { start: span[0], end: span[1] });
    } catch (error) {
      editor.text.placeholder = "";
      editor.note.textContent = sentence(error.message);
    }
  }

  /** They take a while to find, so the line may have been saved, or given times by the user, meanwhile. */
  setFoundTimes(line, times) {
    const { saver } = this.review;
    if (this.editor?.line === line && !this.editor.offerTimes(times)) return;
    if (line.draft) {
      line.guessed = false;
      line.update({ ...line.stored, machine: { ...line.machine, ...times } });
      this.review.takeIn([line]);
    } else if (line.untimed && !saver.closed && !saver.history.undone.length) saver.make(changes.retime(line, times));
  }

  save() {
    const { editor } = this;
    const changed = editor.changes();
    if (Object.keys(changed).length) this.review.saver.make(changes.edit(editor.line, changed, editor.seen));
  }

  /** Saves and goes on. A line that needed no change is accepted, and a new one stays selected for its timing. */
  finish() {
    const { review } = this;
    const { line, isEdited } = this.editor;
    const isNew = line.draft;
    if (!isEdited && line.text) review.saver.make(changes.accept(line));
    else this.save();
    this.discard();
    if (!isNew) review.visit(review.list.neighbour(1));
  }

  /** At the playhead if that is within the line, or else in its middle. */
  split(caret) {
    const { player, saver } = this.review;
    const { line, text, seen } = this.editor;
    const otherChanges = Object.keys(this.editor.changes()).some((name) => name !== "text");
    if (otherChanges || line.draft) throw new Error("Save the line first, and then split it.");
    const within = line.start < player.frameStart(line.start) && player.time < line.end;
    const time = player.frameStart(line.start, within ? player.time : line.middle);
    saver.make(changes.split(line, time, { text: text.value.toWellFormed(), caret, seen }));
    this.discard();
  }
}
