// What each command asks of the server. A function gives a change for `Saver.make`, or throws the reason why not.
// The server decides what an action does (archive/corrections/effects.py). A preview only shows it sooner.

import { clock, counted } from "./dom.js";
import { Line, byTime, shareRows } from "./line.js";

/**
 * @import { File } from "./review.js"
 * @typedef {{ kind: string, line?: Line, other?: Line, like?: Line, [field: string]: any }} Action
 * @typedef {{ line: Line, fields: Record<string, any> }} Preview Null gives a field back to the machine.
 * @typedef {{ actions: Action[], previews: Preview[], made?: Line }} Change `made` is the line that it adds.
 */

const NEW_LINE_SECONDS = 2;
const SHORTEST_NEW_LINE = 0.4; // seconds; with less room before the next subtitle, the two overlap instead
const USUAL_PLACE = [0.15, 0.83, 0.85, 0.93]; // of a subtitle, in shares of the picture
const CHECKED = { conflict: null, unchecked: null };
const NEW_LINE_FIELDS = ["text", "start", "end", "box", "role"];

/** @returns {Change} */
const one = (kind, line, given, fields = given) => ({
  actions: [{ kind, line, ...given }],
  previews: [{ line, fields }],
});
const fieldsOf = (line, names) => Object.fromEntries(names.map((name) => [name, line[name]]));
/** A suggestion that the user works on is kept. */
const wanted = (line) => line.suggested && !("dropped" in line.correction) && { dropped: false };

/** Several changes as one step. @param {Change[]} changes @returns {Change} */
export function together(...changes) {
  return {
    actions: changes.flatMap(({ actions }) => actions),
    previews: changes.flatMap(({ previews }) => previews),
    made: changes.find(({ made }) => made)?.made,
  };
}

/**
 * What the editor saves.
 * @param {Line} line
 * @param {{ text?: string, role?: string, italic?: boolean, start?: number, end?: number }} fields
 * @param {Line["seen"]} [seen] The line as it was when the editor opened.
 * @returns {Change}
 */
export function edit(line, { text, role, italic, ...times }, seen) {
  const retimed = Object.keys(times).length > 0;
  if (line.draft) {
    const fields = { ...fieldsOf(line, NEW_LINE_FIELDS), ...times, text, role: role ?? line.role };
    Object.assign(fields, italic && { italic }, line.guessed && !retimed && { untimed: true });
    return { actions: [{ kind: "add", like: line.like, ...fields }], previews: [{ line, fields }], made: line };
  }
  const parts = [
    text !== undefined && retype(line, text),
    retimed && one("retime", line, times, { ...times, untimed: null, overlap_accepted: null }),
    role !== undefined && setRole(line, role),
    italic !== undefined && one("italic", line, { italic }),
  ];
  const change = together(...parts.filter(Boolean));
  return { ...change, actions: change.actions.map((action) => ({ ...action, seen })) };
}

/** @param {Line} line */
function retype(line, text) {
  return one("retype", line, { text }, { text, ...CHECKED, ...wanted(line) });
}

/** @param {Line} line */
export function accept(line) {
  if (!line.text) throw new Error("Nothing was read here. Type it with Enter, or drop it with d.");
  const fields = { text: line.text, untimed: null, ...CHECKED, ...wanted(line) };
  return one(
    "accept",
    line,
    { overlap: line.overlaps },
    { ...fields, ...(line.overlaps && { overlap_accepted: true }) },
  );
}

/** Drops a line, or brings it back. @param {Line} line */
export function drop(line) {
  if (!line.dropped || line.nearMiss) return one("drop", line, {}, { dropped: true, conflict: null });
  return one(
    "restore",
    line,
    {},
    { dropped: line.presence === "found" && !line.suggested ? null : false, conflict: null },
  );
}

/** Only the server knows what a line that was split or merged goes back to. @param {Line} line @returns {Change} */
export function revert(line) {
  if (!line.corrected) throw new Error("This line is as the machine read it.");
  const fields = line.tied ? {} : Object.fromEntries(Object.keys(line.correction).map((name) => [name, null]));
  return one("revert", line, {}, fields);
}

/** @param {Line} line */
export function setRole(line, role) {
  const asRead = role === line.machine.role && line.presence === "found" && !line.machine.near_miss;
  return one("role", line, { role }, { role: asRead ? null : role, ...wanted(line) });
}

/** @param {Line} line */
export function toggleItalic(line) {
  return one("italic", line, { italic: !line.italic });
}

/** `times` has a start, an end or both. @param {Line} line */
export function retime(line, times) {
  if ((times.start ?? line.start) >= (times.end ?? line.end)) throw new Error("The line must end after it starts.");
  return edit(line, times);
}

/**
 * Cuts the line at `time`. Its text is cut at `caret`, or else at the row or word that is nearest in proportion.
 * @param {Line} line
 * @param {number} time
 * @param {{ text?: string, caret?: number, seen?: Line["seen"] }} typing What the editor holds, if it is open.
 * @returns {Change}
 */
export function split(line, time, { text = line.text, caret, seen } = {}) {
  if (!text || line.dropped) throw new Error("Only a line that is in use and has a text can be split.");
  if (!(line.start < time && time < line.end)) {
    throw new Error("Move the playhead into the line, to where it should split.");
  }
  const cut = caret ?? nearestBreak(text, (text.length * (time - line.start)) / (line.end - line.start));
  const [first, second] = [text.slice(0, cut), text.slice(cut)];
  if (!first.trim() || !second.trim()) throw new Error("A split must leave some of the text on either side.");
  const retyped = text !== (seen ?? line).text;
  const shared = { unchecked: line.checked || retyped ? null : true, ties: [] };
  const made = Line.draft({ ...fieldsOf(line, ["box", "role", "top", "end", "confidence"]), start: time });
  made.stored.unsure = line.stored.unsure;
  const halves = {
    actions: [{ kind: "split", line, time, first, seen: { ...(seen ?? line.seen), text } }],
    previews: [
      { line, fields: { text: first.trim(), end: time, ...shared } },
      { line: made, fields: { text: second.trim(), italic: line.italic, ...shared } },
    ],
    made,
  };
  return retyped ? together(edit(line, { text }, seen), halves) : halves;
}

function nearestBreak(text, wanted) {
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  const kinds = [
    [...text.matchAll(/\n/g)],
    [...text.matchAll(/\s/g)],
    segments.filter(({ index, isWordLike }) => index && isWordLike),
  ];
  const breaks = kinds.find((kind) => kind.length)?.map(({ index }) => index) ?? [0];
  return breaks.reduce((best, index) => (Math.abs(index - wanted) < Math.abs(best - wanted) ? index : best));
}

/** The line that this one would be merged with: the next of its role in its part of the picture. @param {File} file */
export function nextToMerge({ lines, mergeGap }, line) {
  if (line.dropped) throw new Error("Only a line that is in use can be merged.");
  const alike = lines.filter((other) => other.role === line.role && !other.dropped).sort(byTime);
  const height = ({ box }) => box[3] - box[1];
  const isNear = (other) =>
    Math.max(other.box[1] - line.box[3], line.box[1] - other.box[3]) <=
    mergeGap.heights * Math.min(height(line), height(other));
  const next = alike.slice(alike.indexOf(line) + 1).find(isNear);
  if (!next) throw new Error(`There is no later ${line.role} in this part of the picture to merge this one with.`);
  if (next.start - line.end > mergeGap.seconds) {
    throw new Error(
      `The next ${line.role} in this part of the picture is at ${clock(next.start)}, too far away to merge.`,
    );
  }
  return next;
}

/** @param {Line} line @param {Line} other @returns {Change} */
export function merge(line, other) {
  const stacked = !shareRows(line, other) && other.start < line.end;
  const parts = stacked ? [line, other].sort((upper, lower) => upper.box[1] - lower.box[1]) : [line, other];
  const fields = {
    text: [...new Set(parts.map(({ text }) => text).filter(Boolean))].join("\n") || null,
    end: Math.max(line.end, other.end),
    box: line.box.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, other.box[side])),
    unchecked: line.checked && other.checked ? null : true,
    ties: [],
  };
  return {
    actions: [{ kind: "merge", line, other, seen: line.seen, other_seen: other.seen }],
    previews: [
      { line, fields },
      { line: other, fields: { dropped: true, merged: true } },
    ],
  };
}

/** Nobody has compared these lines with the picture, so none becomes checked. @param {[Line, string][]} replaced */
export function replace(replaced) {
  return together(
    ...replaced.map(([line, text]) => one("replace", line, { text }, { text, unchecked: line.checked ? null : true })),
  );
}

/**
 * A draft from `time` until the next subtitle, at most two seconds later. By default it sits where its neighbours do.
 * @param {File} file
 */
export function newLine(file, time, box) {
  const cues = file.lines.filter((line) => line.role === "subtitle" && !line.dropped && !line.top).sort(byTime);
  const next = cues.find((cue) => cue.start >= time + SHORTEST_NEW_LINE);
  const start = Math.max(0, Math.min(time, file.duration - SHORTEST_NEW_LINE));
  const end = Math.min(start + NEW_LINE_SECONDS, next?.start ?? Infinity, file.duration);
  const like = next ?? cues.at(-1);
  box ??= like?.box ?? USUAL_PLACE.map((share, side) => Math.round(share * (side % 2 ? file.height : file.width)));
  const draft = Line.draft({ start, end, box, role: file.picture ? "caption" : "subtitle" });
  return Object.assign(draft, { like, guessed: !file.picture });
}

/**
 * A refused change, made again over whatever is there now. A line that a rescan replaced passes it to its successor.
 * @param {Change} change @param {Line[]} lines @returns {Change}
 */
export function insist({ actions, previews, made }, lines) {
  const successor = (line) => {
    if (line?.presence !== "removed") return line;
    return lines.find(
      (other) => !other.gone && shareRows(line, other) && other.start <= line.middle && line.middle <= other.end,
    );
  };
  const lost = actions.find(({ line, other }) => (line && !successor(line)) || (other && !successor(other)));
  if (lost && !(lost.kind === "retype" && !made)) throw new Error("The file no longer has a line there.");
  if (lost) return edit(Line.draft(fieldsOf(lost.line, ["start", "end", "box", "role"])), { text: lost.text });
  return {
    actions: actions.map((action) => {
      const [line, other] = [successor(action.line), successor(action.other)];
      // A split of a retyped line rests on the text that its own step sets.
      const seen = action.kind === "split" ? { ...line.seen, text: action.seen.text } : line?.seen;
      return { ...action, line, other, seen, other_seen: other?.seen };
    }),
    previews: previews.map(({ line, fields }) => ({ line: successor(line), fields })),
    made,
  };
}

/** What a step is called, from its first action and the number of its actions. @param {Action} action */
export function labelOf({ kind, role, italic, start, end }, count) {
  const edges = [start != null && `starts at ${clock(start, 2)}`, end != null && `ends at ${clock(end, 2)}`];
  const labels = {
    add: "Added",
    accept: "Accepted",
    drop: "Dropped",
    restore: "Brought back",
    split: "Split",
    merge: "Merged",
    revert: "Reverted",
    retime: `Now ${edges.filter(Boolean).join(" and ")}`,
    role: `Now ${role}`,
    italic: italic ? "Italic" : "Upright",
    replace: `Replaced in ${counted(count, "line")}`,
    inherit: "An earlier correction",
  };
  return labels[kind] ?? "Saved";
}

/** What a saved step did, judged by its first line as that is now. @param {Line} [line] */
export function outcome(label, command, line) {
  const said = { do: label, undo: `Undone: ${label.toLowerCase()}`, redo: `Redone: ${label.toLowerCase()}` }[command];
  if (line?.gone && line.wasMissed) return `${said}. The line is removed, as the latest scan does not have it`;
  if (!line || line.gone) return said;
  if (line.presence === "cut" && line.dropped && !line.correction.dropped) {
    return `${said}. The line is still left out, as it was cut from the video`;
  }
  const stillDropped = command === "do" && line.dropped && !line.nearMiss && label !== "Dropped";
  return stillDropped ? `${said}. The line is still dropped` : said;
}
