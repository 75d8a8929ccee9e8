// Find and replace across a file, with a preview of every line that would change.

import { checkbox, clock, counted, fill, h, isComposing, key } from "./dom.js";
import { byTime } from "./line.js";

const ROWS_SHOWN = 300; // more are counted, and replaced too

/** `onReplace` gets [line, text] pairs and a label for them. */
export function openReplace(file, onReplace) {
  const field = (ariaLabel) => h("input", { ariaLabel, placeholder: ariaLabel, dir: "auto", spellcheck: false });
  const [find, replacement] = [field("Find"), field("Replace with")];
  const [matchCase, wholeWords] = [checkbox("Match case"), checkbox("Whole words")];
  const [preview, summary, submit] = [h("ul.preview"), h("p.summary", { role: "status" }), h("button.primary")];
  const spared = new Set();
  let found = [];
  const chosen = () => found.filter(({ line, text }) => text && !spared.has(line));

  function count() {
    fill(submit, `Replace in ${counted(chosen().length, "line")}`).disabled = !chosen().length;
  }

  function row({ line, pieces, text }) {
    const { input } = checkbox("", () => {
      spared[input.checked ? "delete" : "add"](line);
      count();
    });
    Object.assign(input, { checked: Boolean(text) && !spared.has(line), disabled: !text });
    const marked = pieces.map((piece, at) => (at % 2 ? [h("del", {}, piece), h("ins", {}, replacement.value)] : piece));
    const shown = h("span.text", { dir: "auto" }, marked.flat());
    const remark = !text && h("small", {}, "would be empty; drop it instead");
    return h("li", {}, h("label", {}, input, !file.picture && h("time", {}, clock(line.start)), shown, remark));
  }

  function search() {
    const pattern = find.value && patternOf(find.value, matchCase.input.checked, wholeWords.input.checked);
    const lines = pattern ? file.lines.filter((line) => line.text && !line.dropped).sort(byTime) : [];
    found = lines
      .map((line) => replaced(line, pattern, replacement.value))
      .filter(({ line, text }) => text !== line.text);
    preview.replaceChildren(...found.slice(0, ROWS_SHOWN).map(row));
    const unshown = found.length > ROWS_SHOWN ? `${counted(found.length - ROWS_SHOWN, "more line")} not shown` : "";
    summary.textContent = pattern && !found.length ? "No line would change" : unshown;
    count();
  }

  function onsubmit() {
    const pairs = chosen().map(({ line, text }) => [line, text]);
    onReplace(pairs, `Replaced in ${counted(pairs.length, "line")}`);
  }

  // Enter would otherwise replace every match with nothing.
  find.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    replacement.focus();
  };

  const close = h("button.quiet", { type: "button", onclick: () => dialog.close() }, "Close ", key("Esc"));
  const dialog = h(
    "dialog.replace",
    { ariaLabel: "Find and replace", onclose: () => dialog.remove() },
    h(
      "form",
      { method: "dialog", onsubmit },
      h("header", {}, h("h2", {}, "Find and replace"), close),
      h("div.fields", { oninput: search }, find, replacement, matchCase, wholeWords),
      preview,
      h("footer", {}, summary, submit),
    ),
  );
  search();
  document.body.append(dialog);
  dialog.showModal();
  find.focus();
}

/** The text is taken literally, except that a space also finds the break between two rows. */
function patternOf(text, matchCase, wholeWords) {
  const literal = text
    .toWellFormed()
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replaceAll(" ", "\\s");
  const letter = "[\\p{L}\\p{M}\\p{N}]";
  return new RegExp(wholeWords ? `(?<!${letter})(${literal})(?!${letter})` : `(${literal})`, matchCase ? "u" : "iu");
}

/** The odd pieces are the matches. */
function replaced(line, pattern, replacement) {
  const pieces = line.text.split(pattern);
  // A match that ran over two rows leaves its break at a space of the replacement, if that has one.
  const swap = (match) => (match.includes("\n") ? replacement.replace(" ", "\n") : replacement);
  const rows = pieces
    .map((piece, at) => (at % 2 ? swap(piece) : piece))
    .join("")
    .split("\n");
  const text =
    pieces.length > 1
      ? rows
          .map((row) => row.trim())
          .filter(Boolean)
          .join("\n")
      : line.text;
  return { line, pieces, text };
}
