// The commands of a review, by their keys. Buttons call them by the same names.

import * as changes from "./changes.js";
import { ROLES, h, key, toast } from "./dom.js";
import { shortcomings } from "./notices.js";
import { openReplace } from "./replace.js";
import { ask } from "./server.js";

const JUMP_SECONDS = 2;
export const DOWNLOADS = [
  ["s", "srt", "SRT"],
  ["v", "vtt", "WebVTT"],
  ["x", "ass", "ASS"],
];

export function commandsOf(review) {
  const { file, list } = review;
  const line = list.selected;
  return {
    ...listCommands(review),
    ...(!file.picture && videoCommands(review)),
    ...(line && lineCommands(review, line)),
    ...(line && !file.picture && timedLineCommands(review, line)),
  };
}

function listCommands(review) {
  const { file, list, saver, player, settings } = review;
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
    n: () => review.typing.add(changes.newLine(file, player.frameStart())),
    f: () => openReplace(file, (pairs, label) => saver.make(changes.replace(pairs, label))),
    u: () => show(saver.undo(), "Nothing to undo"),
    y: () => show(saver.redo(), "Nothing to redo"),
  };
}

function videoCommands(review) {
  const { player } = review;
  return {
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.time - JUMP_SECONDS),
    ArrowRight: () => player.seek(player.time + JUMP_SECONDS),
    ",": () => player.step(-1),
    ".": () => player.step(1),
    l: () => review.toggleFollowing(),
    ...Object.fromEntries(DOWNLOADS.map(([name, suffix]) => [name, () => download(review, suffix)])),
  };
}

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
    r: () => saver.make(changes.revert(line, file.lines)),
    m: () => saver.make(changes.merge(line, file.lines)),
  };
}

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
