// Opening and closing a review's editor. Whatever leads away from it saves what was typed.

import * as changes from "./changes.js";
import { sentence } from "./dom.js";
import { Editor } from "./editor.js";
import { get } from "./server.js";

export class Typing {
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
    try {
      const reading = await get(`files/${file.id}/reading`, { time: player.time, box: box.join() });
      editor.offer(reading.text);
      if (editor.line.draft) editor.line.box = editor.line.machine.box = reading.box;
      this.review.takeIn([editor.line]);
    } catch (error) {
      editor.text.placeholder = sentence(error.message);
    }
  }

  save() {
    const { editor } = this;
    const changed = editor.changes();
    const seen = Object.fromEntries(Object.keys(changed).map((name) => [name, editor.seen[name]]));
    if (Object.keys(changed).length) this.review.saver.make(changes.edit(editor.line, changed, seen));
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
    saver.make(changes.split(line, time, { text: text.value.trim() && text.value, caret, seen: { text: seen.text } }));
    this.discard();
  }
}
