// What each command does to lines. A function gives a change for `Saver.make`, or throws the reason why not.

import { clock } from "./dom.js";
import { Line, byTime, shareRows } from "./line.js";

const NEW_LINE_SECONDS = 2;
const SHORTEST_NEW_LINE = 0.4; // seconds; with less room before the next subtitle, the two overlap instead
const USUAL_PLACE = [0.15, 0.83, 0.85, 0.93]; // of a subtitle, in shares of the picture
const LOOKED_AT = { conflict: null, unchecked: null };
const NEW_LINE_FIELDS = ["text", "start", "end", "box", "role"];

const one = (label, line, changes, seen) => ({ label, steps: [{ line, changes, seen }] });
const fieldsOf = (line, names) => Object.fromEntries(names.map((name) => [name, line[name]]));

/** What makes a line count again. Null is not enough where the scan itself would leave it out. */
function kept(line) {
  return { dropped: line.presence === "found" && !line.suggested ? null : false };
}

/** The changes to a line that also keep a near miss, and that save a draft whole. */
function step(line, changes, seen) {
  const whole = line.draft ? fieldsOf(line, NEW_LINE_FIELDS) : {};
  const wanted = line.nearMiss && line.suggested && ("text" in changes || "role" in changes);
  return { line, changes: { ...whole, ...changes, ...(wanted && kept(line)) }, seen };
}

export function edit(line, changes, seen) {
  const label = line.draft ? "Added" : "Saved";
  return { label, steps: [step(line, { ...changes, ...("text" in changes && LOOKED_AT) }, seen)] };
}

export function accept(line) {
  if (!line.text) throw new Error("Nothing was read here. Type it with Enter, or drop it with d.");
  return { label: "Accepted", steps: [step(line, { text: line.text, ...LOOKED_AT })] };
}

export function drop(line) {
  const seen = fieldsOf(line, ["text", "start", "end"]);
  if (line.dropped && !line.nearMiss) return one("Brought back", line, { ...kept(line), conflict: null }, seen);
  return one("Dropped", line, { dropped: true, conflict: null }, seen);
}

/** The lines that were merged into this one come back with that. */
export function revert(line, lines) {
  if (!line.corrected) throw new Error("This line is as the machine read it.");
  const changes = Object.fromEntries(Object.keys(line.correction).map((name) => [name, null]));
  const merged = lines.filter(
    (other) =>
      other !== line &&
      other.correction.dropped &&
      other.role === line.role &&
      line.correction.box &&
      line.start <= other.start &&
      other.end <= line.end &&
      shareRows(line, other),
  );
  const label = merged.length ? "Reverted, and parted from what was merged into it" : "Reverted";
  return { label, steps: [{ line, changes }, ...merged.flatMap((other) => drop(other).steps)] };
}

export function setRole(line, role) {
  const follows = role === line.machine.role && line.presence === "found" && !line.machine.near_miss;
  return { label: `Now ${role}`, steps: [step(line, { role: follows ? null : role })] };
}

export function toggleItalic(line) {
  return one(line.italic ? "Upright" : "Italic", line, { italic: !line.italic });
}

/** `times` has a start, an end or both. */
export function retime(line, times) {
  const { start, end } = { ...fieldsOf(line, ["start", "end"]), ...times };
  if (start >= end) throw new Error("The line must end after it starts.");
  return one(`Now ${clock(start, 2)} – ${clock(end, 2)}`, line, times);
}

/** Cuts the line at `time`. Its text is cut at `caret`, or else at the row or word that is nearest in proportion. */
export function split(line, time, { text = line.text, caret, seen } = {}) {
  if (!text || line.dropped) throw new Error("Only a line that is in use and has a text can be split.");
  if (!(line.start < time && time < line.end))
    throw new Error("Move the playhead into the line, to where it should split.");
  const cut = caret ?? nearestBreak(text, (text.length * (time - line.start)) / (line.end - line.start));
  const halves = [text.slice(0, cut).trim(), text.slice(cut).trim()];
  const [first, second] = halves.every(Boolean) ? halves : [text, text];
  const rest = Line.draft({ ...fieldsOf(line, ["box", "role", "top", "end"]), start: time }, line);
  const steps = [
    step(line, { text: first, end: time, ...LOOKED_AT }, seen),
    step(rest, { text: second, ...(line.italic && { italic: true }) }),
  ];
  return { label: "Split", steps };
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

/** Joins the next line of the same role to this one, and drops it. */
export function merge(line, lines) {
  const alike = lines.filter((other) => other.role === line.role && !other.dropped).sort(byTime);
  const next = !line.dropped && alike[alike.indexOf(line) + 1];
  if (!next) throw new Error(`There is no later ${line.role} to merge this one with.`);
  const together = !shareRows(line, next) && next.start < line.end;
  const parts = together ? [line, next].sort((upper, lower) => upper.box[1] - lower.box[1]) : [line, next];
  const texts = [...new Set(parts.map(({ text }) => text).filter(Boolean))];
  const box = line.box.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, next.box[side]));
  const text = texts.join("\n") || null;
  const changes = { end: Math.max(line.end, next.end), box, ...(text !== line.text && { text }) };
  // The words of a doubtful half are still to be checked.
  if ("text" in changes) changes.unchecked = line.checked && next.checked ? null : true;
  return { label: "Merged", steps: [{ line, changes }, ...drop(next).steps] };
}

/** `replaced` holds [line, text] pairs. Nobody has compared these lines with the picture, so none becomes checked. */
export function replace(replaced, label) {
  const steps = replaced.map(([line, text]) => ({ line, changes: { text, unchecked: line.checked ? null : true } }));
  return { label, steps };
}

/** A draft from `time` until the next subtitle, at most two seconds later. By default it sits where its neighbours do. */
export function newLine(file, time, box) {
  const cues = file.lines.filter((line) => line.role === "subtitle" && !line.dropped && !line.top).sort(byTime);
  const next = cues.find((cue) => cue.start >= time + SHORTEST_NEW_LINE);
  const start = Math.max(0, Math.min(time, file.duration - SHORTEST_NEW_LINE));
  const end = Math.min(start + NEW_LINE_SECONDS, next?.start ?? Infinity, file.duration);
  const neighbour = next ?? cues.at(-1);
  box ??= neighbour?.box ?? USUAL_PLACE.map((share, side) => Math.round(share * (side % 2 ? file.height : file.width)));
  return Line.draft({ start, end, box, role: file.picture ? "caption" : "subtitle" }, neighbour);
}

/** A refused change, made again over whatever is there now. A line that a rescan replaced passes it to its successor. */
export function insist({ label, steps }, lines) {
  const again = ({ line, changes }) => {
    if (line.number === null) line.draft = true;
    if (line.presence !== "superseded") return step(line, changes);
    const there = (other) =>
      !other.gone && shareRows(line, other) && other.start <= line.middle && line.middle <= other.end;
    const successor =
      lines.find(there) ?? (changes.text && Line.draft(fieldsOf(line, ["start", "end", "box", "role"])));
    if (!successor) throw new Error("The latest scan has no line there.");
    return step(successor, changes);
  };
  return { label, steps: steps.map(again) };
}

/** What a saved change did, judged by its lines as they are stored now. */
export function outcome({ label, verb }, [line]) {
  const said = verb ? `${verb}: ${label.toLowerCase()}` : label;
  if (line.gone && line.presence !== "added")
    return `${said}. The line is removed, as the latest scan does not have it`;
  if (line.gone) return verb ? said : "The added line is removed";
  if (line.presence === "cut" && line.dropped && !line.correction.dropped) {
    return `${said}. The line is still left out, as it was cut from the video`;
  }
  return line.dropped && !line.nearMiss && label !== "Dropped" && !verb ? `${said}. The line is still dropped` : said;
}
