// The commands of a review, by their keys. Buttons call them by the same names.

import * as changes from "./changes.js";
import { ROLES, h, key, toast } from "./dom.js";
import { openMerge } from "./merging.js";
import { shortcomings } from "./notices.js";
import { openReplace } from "./replace.js";
import { ask } from "./server.js";

/** @import { Review } from "./review.js" */
/** @import { Line } from "./line.js" */

const JUMP_SECONDS = 2;
export const DOWNLOADS = [
  ["s", "srt", "SRT"],
  ["v", "vtt", "WebVTT"],
  ["x", "ass", "ASS"],
];

/** Those that change lines are there only once the user has chosen to edit. @param {Review} review */
export function commandsOf(review) {
  const { file, list, settings } = review;
  const line = settings.editing && list.selected;
  return {
    ...listCommands(review),
    ...(file.picture ? pictureCommands(review) : videoCommands(review)),
    ...(settings.editing && fileCommands(review)),
    ...(line && lineCommands(review, line)),
    ...(line && !file.picture && timedLineCommands(review, line)),
  };
}

/** @param {Review} review */
function listCommands(review) {
  const { list, settings } = review;
  const move = (step) => () => review.visit(list.neighbour(step));
  const show = (line, otherwise) => (line ? review.visit(line) : toast(otherwise));
  const nextToCheck = () => {
    const after = list.lines.indexOf(list.selected) + 1;
    return [...list.lines.slice(after), ...list.lines.slice(0, after)].find((line) => line.toCheck);
  };
  return {
    ...{ ArrowDown: move(1), j: move(1), ArrowUp: move(-1), k: move(-1) },
    Home: () => review.visit(list.lines[0]),
    End: () => review.visit(list.lines.at(-1)),
    g: () => show(nextToCheck(), "Nothing left to check"),
    o: () => review.arrange({ doubtfulFirst: !settings.doubtfulFirst }),
    F2: () => review.arrange({ editing: true }),
    ...(review.route.q && { Escape: () => review.backLink.click() }),
  };
}

/** @param {Review} review */
function fileCommands(review) {
  const { file, saver, player, settings } = review;
  const show = (step, otherwise) => (step ? review.visit(step.previews?.[0].line) : toast(otherwise));
  return {
    n: () => review.typing.add(changes.newLine(file, player.frameStart())),
    f: () => openReplace(file, settings.role, (pairs) => saver.make(changes.replace(pairs))),
    u: () => show(saver.undo(), "Nothing to undo"),
    y: () => show(saver.redo(), "Nothing to redo"),
  };
}

/** @param {Review} review */
function pictureCommands({ player: { zoom } }) {
  return { "+": () => zoom.step(1), "=": () => zoom.step(1), "-": () => zoom.step(-1) };
}

/** @param {Review} review */
function videoCommands(review) {
  const { player } = review;
  return {
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.time - JUMP_SECONDS),
    ArrowRight: () => player.seek(player.time + JUMP_SECONDS),
    ",": () => player.step(-1),
    ".": () => player.step(1),
    "-": () => player.toggleSound(),
    "+": () => player.toggleFullScreen(),
    "=": () => player.toggleFullScreen(),
    l: () => review.toggleFollowing(),
    ...Object.fromEntries(DOWNLOADS.map(([name, suffix]) => [name, () => download(review, suffix)])),
  };
}

/** @param {Review} review @param {Line} line */
function lineCommands(review, line) {
  const { file, list, saver } = review;
  const drop = () => saver.make(changes.drop(line));
  return {
    Enter: () => review.typing.open(line),
    a: () => {
      saver.make(changes.accept(line));
      review.visit(list.neighbour(1));
    },
    ...{ d: drop, Delete: drop },
    r: () => saver.make(changes.revert(line)),
    m: () => openMerge(file, [line, changes.nextToMerge(file, line)], (change) => saver.make(change)),
  };
}

/** @param {Review} review @param {Line} line */
function timedLineCommands({ saver, player }, line) {
  const now = player.frameStart(line.start);
  return {
    "[": () => saver.make(changes.retime(line, { start: now })),
    "]": () => saver.make(changes.retime(line, { end: now })),
    c: () => saver.make(changes.split(line, now)),
    i: () => saver.make(changes.toggleItalic(line)),
    p: () => player.playSpan(line.start, line.end),
    ...Object.fromEntries(ROLES.map((role, place) => [place + 1, () => saver.make(changes.setRole(line, role))])),
  };
}

/** @param {Review} review */
async function download({ file, saver }, suffix) {
  await saver.flush();
  if (saver.unsaved) throw new Error("Some changes are not saved, and the download would lack them.");
  if (!file.lines.some((line) => line.role === "subtitle" && line.text && !line.dropped)) {
    return toast(["There are no subtitles to download. ", key("1"), " makes a line one."], "error");
  }
  const href = URL.createObjectURL(await (await ask(`files/${file.id}/subtitles.${suffix}`)).blob());
  h("a", { href, download: `${file.name.replace(/\.[^.]*$/, "")}.${suffix}` }).click();
  const gaps = shortcomings(file);
  if (gaps.length) toast(`The download is incomplete. ${gaps.join(" ")}`, "error");
}
