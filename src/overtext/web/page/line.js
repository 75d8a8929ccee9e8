// One line: the machine's reading, the stored correction, and the changes that are still on their way.
// How these combine mirrors `Entry` in archive/store/entries.py.

const OVERLAP_SECONDS = 0.001; // less is rounding
const SHOWN_FIELDS = ["text", "start", "end", "box", "role", "confidence", "italic", "top", "path", "conflict"];

export class Line {
  // These come from the reading and the correction.
  /** @type {string | null} */
  text = null;
  start = 0;
  end = 0;
  box = [0, 0, 0, 0];
  role = "";
  confidence = 1;
  italic = false;
  top = false;
  /** @type {[number, number[]][]} */
  path = [];
  /** @type {string | null} */
  conflict = null;

  /** The fields of changes that are not saved yet. @type {Record<string, any>[]} */
  pending = [];
  /** It is not saved until it has a text. */
  draft = false;
  /** A draft's times are only a guess. */
  guessed = false;
  /** The line whose colour a draft takes. @type {Line | undefined} */
  like;
  /** The step that added it. @type {string | undefined} */
  madeBy;
  /** Another subtitle shows in its place at the same time. */
  overlaps = false;
  wasMissed = false;

  /** `stored` is the line as the server gives it. */
  constructor(stored) {
    this.update(stored);
  }

  /** A line that no scan has. */
  static draft(machine) {
    const line = new Line({ number: null, machine, correction: {}, presence: "added", unsure: false });
    return Object.assign(line, { draft: true });
  }

  update(stored = this.stored) {
    const { number, machine, presence, unsure } = stored;
    const changes = Object.entries(Object.assign({}, stored.correction, ...this.pending));
    const correction = Object.fromEntries(changes.filter(([, value]) => value !== null));
    const shown = { text: null, italic: false, path: [], top: false, conflict: null, ...machine, ...correction };
    for (const name of SHOWN_FIELDS) this[name] = shown[name];
    this.stored = stored;
    this.number = number;
    this.machine = machine;
    this.presence = presence;
    this.correction = correction;
    const textChecked = "text" in correction && !correction.unchecked;
    this.corrected = Object.keys(correction).length > 0;
    this.tied = "ties" in correction;
    this.absent = (presence !== "found" && !this.corrected) || Boolean(correction.merged);
    this.suggested = Boolean(machine.near_miss) && machine.role === "subtitle";
    this.dropped = correction.dropped ?? (this.absent || this.suggested || presence === "cut");
    const decided = textChecked || "role" in correction || "dropped" in correction;
    this.nearMiss = Boolean(machine.near_miss) && !decided && !this.absent;
    this.untimed = Boolean(correction.untimed) && !this.dropped;
    this.checked = !this.conflict && Boolean(correction.dropped || textChecked);
    this.unsure = unsure && !this.checked && !this.dropped && this.role !== "scene";
    this.doubtful = Boolean(this.conflict) || this.nearMiss || this.unsure || this.untimed;
  }

  /** The index no longer has it. An undo may bring it back under its number. */
  remove() {
    this.wasMissed = ["missed", "cut"].includes(this.presence);
    this.update({ ...this.stored, correction: {}, presence: "removed" });
  }

  /** What the server knows it by. */
  get name() {
    return this.number ?? this.madeBy;
  }

  /** What the user sees of it. The server refuses an action that rests on an outdated value. */
  get seen() {
    const { text, start, end, role, italic, dropped } = this;
    return { text, start, end, role, italic, dropped };
  }

  /** It is removed, or merged into another line. */
  get gone() {
    return this.absent && !this.draft;
  }

  get clashes() {
    return this.overlaps && !this.correction.overlap_accepted;
  }

  get toCheck() {
    return this.doubtful || this.clashes;
  }

  /** Half way, a line has faded in and, if it scrolls, is on the screen. */
  get middle() {
    return (this.start + this.end) / 2;
  }

  /** When its picture is taken. That stays the same while its times are adjusted, where it can. */
  get moment() {
    const time = this.guessed || this.untimed ? this.machine.start : (this.machine.start + this.machine.end) / 2;
    return this.start <= time && time <= this.end ? time : this.middle;
  }

  boxAt(time) {
    const { box, path } = this;
    if (!path.length) return box;
    const next = path.findIndex(([when]) => when > time);
    if (next <= 0) return path.at(next)[1];
    const [[since, from], [until, to]] = [path[next - 1], path[next]];
    return from.map((edge, side) => Math.round(edge + ((to[side] - edge) * (time - since)) / (until - since)));
  }
}

/** @param {Line} one @param {Line} other */
export function byTime(one, other) {
  return one.start - other.start || one.box[1] - other.box[1];
}

/** @param {Line} one @param {Line} other */
export function shareRows(one, other) {
  return one.box[1] < other.box[3] && other.box[1] < one.box[3];
}

/** Marks the subtitles that a player would show at once in one place. Returns the lines whose mark changed. @param {Line[]} lines */
export function markOverlaps(lines) {
  const retimed = ({ correction }) => "start" in correction || "end" in correction;
  const cues = lines.filter((line) => line.role === "subtitle" && line.text && !line.dropped).sort(byTime);
  const overlapping = new Set();
  cues.forEach((cue, place) => {
    for (let next = place + 1; cues[next]?.start < cue.end - OVERLAP_SECONDS; next += 1) {
      const other = cues[next];
      const clash = shareRows(cue, other) || (cue.top === other.top && (retimed(cue) || retimed(other)));
      if (clash) overlapping.add(cue).add(other);
    }
  });
  const changed = lines.filter((line) => line.overlaps !== overlapping.has(line));
  for (const line of changed) line.overlaps = !line.overlaps;
  return changed;
}
