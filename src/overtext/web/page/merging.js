// Before two lines are merged, both are shown with their pictures, since the second may be out of view.

import { merge } from "./changes.js";
import { clock, h, key, openDialog } from "./dom.js";
import { cropOf } from "./list.js";

/**
 * @param {import("./review.js").File} file
 * @param {import("./line.js").Line[]} lines
 * @param {(change: import("./changes.js").Change) => void} onMerge
 */
export function openMerge(file, [line, other], onMerge) {
  const change = merge(line, other);
  const { text, end } = change.previews[0].fields;
  const about = (shown, start, until) =>
    h(
      "div.about",
      {},
      h("p.text", { dir: "auto" }, shown ?? "Text that could not be read"),
      !file.picture && h("time.facts", {}, `${clock(start, 2)} – ${clock(until, 2)}`),
    );
  const submit = h("button.primary", {}, "Merge ", key("↵"));
  const dialog = openDialog(
    "merge",
    "Merge these lines?",
    () => onMerge(change),
    [line, other].map((part) => h("div.part", {}, cropOf(file, part), about(part.text, part.start, part.end))),
    h("div.part.whole", {}, h("span", {}, "become"), about(text, line.start, end)),
    h("footer", {}, submit),
  );
  dialog.onkeydown = (event) => {
    if (event.key.toLowerCase() !== "m" || event.repeat) return;
    event.preventDefault();
    submit.click();
  };
  submit.focus();
}
