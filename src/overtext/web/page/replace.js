// Find and replace across a file, with a preview of every line that would change.

import { checkbox, clock, counted, fill, h, isComposing, openDialog, sentinel } from "./dom.js";
import { byTime } from "./line.js";

const ROWS_AT_A_TIME = 200; // more come as the preview is scrolled

/** Only lines of `role`, if there is one. `onReplace` gets [line, text] pairs. @param {import("./review.js").File} file */
export function openReplace(file, role, onReplace) {
  const field = (ariaLabel) => h("input", { ariaLabel, placeholder: ariaLabel, dir: "auto", spellcheck: false });
  const [find, replacement] = [field("Find"), field("Replace with")];
  const [matchCase, wholeWords] = [checkbox("Match case"), checkbox("Whole words")];
  const [preview, summary, submit] = [h("ul.preview"), h("p.summary", { role: "status" }), h("button.primary")];
  const more = sentinel(showMore, preview);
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
    const lines = pattern
      ? file.lines.filter((line) => line.text && !line.dropped && (!role || line.role === role)).sort(byTime)
      : [];
    found = lines
      .map((line) => replaced(line, pattern, replacement.value))
      .filter(({ line, text }) => text !== line.text);
    preview.replaceChildren(more);
    showMore();
    summary.textContent = pattern && !found.length ? "No line would change" : "";
    count();
  }

  function showMore() {
    const shown = preview.children.length - 1;
    if (shown >= found.length) return;
    more.before(...found.slice(shown, shown + ROWS_AT_A_TIME).map(row));
    more.rearm();
  }

  // Enter would otherwise replace every match with nothing.
  find.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    replacement.focus();
  };

  search();
  openDialog(
    "replace",
    role ? `Find and replace in ${role} lines` : "Find and replace",
    () => onReplace(chosen().map(({ line, text }) => [line, text])),
    h("div.fields", { oninput: search }, find, replacement, matchCase, wholeWords),
    preview,
    h("footer", {}, summary, submit),
  );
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
