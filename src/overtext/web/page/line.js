// One line: the machine's reading, the stored correction, and the changes that are still on their way.
// How these combine mirrors `Entry` in archive/entries.py.

const OVERLAP_SECONDS = 0.001; // less is rounding

export class Line {
  /** `stored` is the line as the server gives it. */
  constructor(stored) {
    Object.assign(this, { pending: [], draft: false, overlaps: false });
    this.update(stored);
  }

  /** A line that no scan has, and that is not saved until it has a text. It looks `like` another. */
  static draft(machine, like) {
    const line = new Line({ number: null, machine, correction: {}, presence: "added", unsure: false });
    return Object.assign(line, { draft: true, like });
  }

  update(stored = this.stored) {
    const { number, machine, presence, unsure } = stored;
    const changes = Object.entries(Object.assign({}, stored.correction, ...this.pending));
    const correction = Object.fromEntries(changes.filter(([, value]) => value !== null));
    const defaults = { text: null, italic: false, path: [], top: false, conflict: null, unchecked: null };
    Object.assign(this, defaults, machine, correction, { stored, number, machine, presence, correction });
    const decided = ["text", "role", "dropped"].some((name) => name in correction);
    this.corrected = Object.keys(correction).length > 0;
    this.absent = presence !== "found" && !this.corrected;
    this.suggested = Boolean(machine.near_miss) && machine.role === "subtitle";
    this.dropped = correction.dropped ?? (this.absent || this.suggested || presence === "cut");
    this.nearMiss = Boolean(machine.near_miss) && !decided && !this.absent;
    this.checked = !this.conflict && (correction.dropped || ("text" in correction && !this.unchecked));
    this.unsure = unsure && !this.checked && !this.dropped && this.role !== "scene";
    this.doubtful = Boolean(this.conflict) || this.nearMiss || this.unsure;
  }

  /** Neither the scan nor the user has it. */
  get gone() {
    return this.absent && !this.draft;
  }

  get toCheck() {
    return this.doubtful || this.overlaps;
  }

  /** Half way, a line has faded in and, if it scrolls, is on the screen. */
  get middle() {
    return (this.start + this.end) / 2;
  }

  /** When its picture is taken. That stays the same while its times are adjusted, where it can. */
  get moment() {
    const time = this.presence === "added" ? this.machine.start : (this.machine.start + this.machine.end) / 2;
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

export function byTime(one, other) {
  return one.start - other.start || one.box[1] - other.box[1];
}

export function shareRows(one, other) {
  return one.box[1] < other.box[3] && other.box[1] < one.box[3];
}

/** Marks the subtitles that a player would show at once in one place. Returns the lines whose mark changed. */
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
