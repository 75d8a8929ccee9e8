// The form in which one line is corrected.

import { ROLES, capital, clock, h, key, parseClock } from "./dom.js";

/** `onSave` gets the line's new correction, and resolves once it is stored or has failed. */
export function editor(file, line, { onSave, onCancel }) {
  const timeField = (label, seconds) =>
    h("input", { ariaLabel: label, defaultValue: clock(seconds, 3), size: 10, inputMode: "decimal" });
  const text = h("textarea", { ariaLabel: "Text", dir: "auto", defaultValue: line.text ?? "" });
  const [start, end] = [timeField("Start", line.start), timeField("End", line.end)];
  const options = ROLES.map((value) => h("option", { value, defaultSelected: value === line.role }, capital(value)));
  const role = h("select", { ariaLabel: "Role" }, options);
  const problem = h("p.problem", { role: "alert" });
  const isEdited = (field) => field.value !== field.defaultValue;
  const fitText = () => (text.rows = text.value.split("\n").length + 1);

  function correction() {
    const change = { ...line.correction, role: role.value === line.machine.role ? null : role.value };
    const rows = text.value.split("\n").map((row) => row.trim());
    const typed = rows.filter(Boolean).join("\n");
    if (!typed && line.text) throw new Error("The text is empty. To remove the line, press Esc and then d.");
    change.text = typed || null;
    if (isEdited(start) || isEdited(end)) {
      // A time that was not touched keeps its full precision.
      const seconds = (field, before) => (isEdited(field) ? parseClock(field.value) : before);
      change.times = [seconds(start, line.start), seconds(end, line.end)];
      if (change.times.some(Number.isNaN)) throw new Error("Give times as 1:02.500, or in seconds.");
      if (change.times[0] >= change.times[1]) throw new Error("The line must end after it starts.");
    }
    return change;
  }

  async function save(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    try {
      await onSave(correction());
    } catch (error) {
      problem.textContent = error.message;
    }
    form.ariaBusy = null;
  }

  function onkeydown(event) {
    // While Chinese or Japanese is being composed, Enter and Esc belong to the input method.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") onCancel();
    else if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button")) save(event);
  }

  const form = h(
    "form.editor",
    { onsubmit: save, onkeydown, oninput: fitText, onclick: (event) => event.stopPropagation() },
    text,
    h(
      "div.fields",
      {},
      !file.picture && [start, h("span", {}, "to"), end, role],
      h("button.primary", {}, "Save ", key("↵")),
      h("button", { type: "button", onclick: onCancel }, "Cancel"),
    ),
    problem,
  );
  fitText();
  return {
    element: form,
    isEdited: () => [text, start, end].some(isEdited) || role.value !== line.role,
    focus() {
      text.focus();
      text.setSelectionRange(text.value.length, text.value.length);
    },
  };
}
