// What the list says of one line, and the buttons of the selected one.

import { badge, clock, h, key } from "./dom.js";

/** @import { Line } from "./line.js" */

const CONFLICTS = {
  "not dropped": "You had dropped text here. The latest scan has longer or other text, which is kept.",
  "more text": "The latest scan has more here than the part that you corrected.",
  "other text": "The latest scan reads several lines here, and your text stands for all of them.",
  overruled: "A copy of this video had this other correction. It is left out unless you bring it back.",
};

/** With `onKey`, the row has buttons that call it. @param {Line} line */
export function describe(file, line, onKey) {
  const { text, machine } = line;
  const unread = line.nearMiss
    ? "Strokes where subtitles show, which could not be read"
    : "Text that could not be read";
  return h(
    "div.about",
    {},
    text ? h(line.italic ? "p.text.italic" : "p.text", { dir: "auto" }, text) : h("p.text.unread", {}, unread),
    line.presence !== "added" &&
      machine.text &&
      text !== machine.text &&
      h("p.machine", { dir: "auto", title: "As it was read" }, machine.text),
    line.conflict && h("p.conflict", {}, CONFLICTS[line.conflict]),
    h(
      "div.facts",
      {},
      !file.picture && h("time", {}, `${clock(line.start, 2)} – ${clock(line.end, 2)}`),
      h(`span.role.${line.role}`, {}, line.role),
      badges(line),
    ),
    onKey &&
      h(
        "div.actions",
        {},
        actions(file, line).map((action) => action && button(onKey, action)),
      ),
  );
}

/** @param {Line} line @returns {(string[] | false)[]} */
function actions(file, line) {
  const inUse = !line.dropped && line.text;
  const undecided = line.nearMiss && line.suggested;
  return [
    ["Edit", "Enter", "↵"],
    line.text && (!line.checked || line.toCheck) && [undecided ? "Keep" : "Accept", "a"],
    line.nearMiss && !line.suggested && ["Make a subtitle", "1"],
    [line.dropped && !undecided ? "Bring back" : "Drop", "d"],
    inUse && !file.picture && ["Split", "c"],
    inUse && ["Merge", "m"],
    inUse && !file.picture && ["Italic", "i"],
    line.corrected && ["Revert", "r"],
  ];
}

function button(onKey, action) {
  const [label, command, shown = command] = action;
  const onclick = (event) => {
    event.stopPropagation();
    onKey(command);
  };
  const element = h("button.quiet", { onclick }, `${label} `, key(shown));
  element.dataset.command = command;
  return element;
}

/** @param {Line} line */
function badges(line) {
  const { correction, machine, presence } = line;
  const changed = ["text", "start", "end", "role", "italic"].some(
    (name) => name in correction && correction[name] !== (machine[name] ?? false),
  );
  const state = line.tied
    ? "split or merged"
    : presence === "added"
      ? "added"
      : changed
        ? "corrected"
        : line.checked && "accepted";
  return [
    line.conflict && badge("doubtful", "conflict"),
    line.nearMiss && badge("doubtful", "may be a subtitle"),
    line.unsure && line.text && !line.nearMiss && badge("doubtful", `${Math.floor(line.confidence * 100)}% sure`),
    line.untimed && badge("doubtful", "times guessed", "Set its start and end, or accept them"),
    line.overlaps &&
      badge(line.clashes ? "doubtful" : "plain", "overlaps", "Another subtitle shows at the same time in this place"),
    line.dropped && !line.nearMiss && badge("plain", "dropped"),
    state && !line.dropped && badge(line.checked ? "corrected" : "plain", state),
    presence === "missed" && badge("warning", "not in the latest scan"),
    presence === "cut" && badge("warning", "cut from the video"),
  ];
}
