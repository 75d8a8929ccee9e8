// The form in which one line is corrected.

import { ROLES, capital, checkbox, clock, h, isComposing, key, parseClock } from "./dom.js";

export class Editor {
  /** `onSave` is called on Enter, and `onSplit` with the caret's place. Either may throw a reason to stay. @param {import("./line.js").Line} line */
  constructor(file, line, { onSave, onSplit, onCancel }) {
    this.line = line;
    this.latest = Math.max(file.duration, line.end);
    // Another tab may change the line while this is open, and a save must then be checked against these.
    this.seen = line.seen;
    const timeField = (label, seconds) =>
      h("input", { ariaLabel: label, defaultValue: clock(seconds, 3), size: 10, inputMode: "decimal" });
    const options = ROLES.map((value) => h("option", { value, defaultSelected: value === line.role }, capital(value)));
    this.text = h("textarea", { ariaLabel: "Text", dir: "auto", defaultValue: line.text ?? "" });
    this.times = { start: timeField("Start", line.start), end: timeField("End", line.end) };
    this.role = h("select", { ariaLabel: "Role" }, options);
    this.italic = checkbox("Italic");
    this.italic.input.checked = line.italic;
    this.note = h("p.note", { role: "status" });
    this.problem = h("p.problem", { role: "alert" });

    const onsubmit = (event) => {
      event.preventDefault();
      this.attempt(onSave);
    };
    const onkeydown = (event) => {
      if (isComposing(event)) return;
      const control = event.ctrlKey || event.metaKey;
      if (event.key === "Escape") onCancel();
      else if (control && event.key === "Enter" && !file.picture) this.attempt(() => onSplit(this.text.selectionStart));
      else if (control && event.key.toLowerCase() === "i") this.italic.input.click();
      else if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button")) this.attempt(onSave);
      else return;
      event.preventDefault();
    };
    this.element = h(
      "form.editor",
      { onsubmit, onkeydown, oninput: () => this.fit(), onclick: (event) => event.stopPropagation() },
      this.text,
      h(
        "div.fields",
        {},
        !file.picture && [this.times.start, h("span", {}, "to"), this.times.end, this.role, this.italic],
        h("button.primary", {}, "Save ", key("↵")),
        h("button", { type: "button", onclick: onCancel }, "Cancel"),
      ),
      this.note,
      this.problem,
    );
    this.fit();
  }

  get isEdited() {
    const { text, times, role, italic, seen } = this;
    const fields = [text, times.start, times.end];
    return (
      fields.some((field) => field.value !== field.defaultValue) ||
      role.value !== seen.role ||
      italic.input.checked !== seen.italic
    );
  }

  /** Only the fields that were touched, so that the others go on following the machine. */
  changes() {
    const { seen } = this;
    const rows = this.text.value.split("\n").map((row) => row.trim());
    const now = { ...seen, role: this.role.value, italic: this.italic.input.checked };
    if (this.text.value !== this.text.defaultValue) now.text = rows.filter(Boolean).join("\n").toWellFormed() || null;
    for (const [name, field] of Object.entries(this.times)) {
      if (field.value !== field.defaultValue) now[name] = parseClock(field.value);
    }
    if (!now.text && seen.text) throw new Error("The text is empty. To remove the line, press Esc and then d.");
    if (!now.text && this.line.draft) throw new Error("Type the line's text, or leave it with Esc.");
    if (Number.isNaN(now.start + now.end)) throw new Error("Give times as 1:02.500, or in seconds.");
    const changes = Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== seen[name]));
    const retimed = "start" in changes || "end" in changes;
    if (retimed && now.start >= now.end) throw new Error("The line must end after it starts.");
    if (now.end > this.latest) throw new Error(`The video ends at ${clock(this.latest, 3)}.`);
    return changes;
  }

  /** False if `act` threw, and then its reason shows in the form. */
  attempt(act) {
    try {
      act();
      return true;
    } catch (error) {
      this.problem.textContent = error.message;
      this.focus();
      return false;
    }
  }

  /** Fills in a text that took a while to read, unless the user has begun to type. */
  offer(text) {
    this.text.placeholder = text ? "" : "Nothing could be read there. Type the line.";
    if (text && !this.text.value) this.text.value = text;
    this.fit();
  }

  /** The same for the times, unless the user has set one. Says whether it took them. */
  offerTimes(times) {
    if (Object.values(this.times).some((field) => field.value !== field.defaultValue)) return false;
    for (const [name, field] of Object.entries(this.times)) field.value = field.defaultValue = clock(times[name], 3);
    Object.assign(this.seen, times);
    return true;
  }

  fit() {
    this.text.rows = this.text.value.split("\n").length + 1;
    this.text.classList.toggle("italic", this.italic.input.checked);
  }

  focus() {
    if (this.element.contains(document.activeElement)) return;
    this.text.focus();
    if (!this.isEdited) this.text.setSelectionRange(this.text.value.length, this.text.value.length);
  }
}
