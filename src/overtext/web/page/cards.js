// A file in the library, and a hit among the results.

import { badge, clock, counted, h, place } from "./dom.js";
import { address, lazyFrame } from "./server.js";

const THUMBNAIL_WIDTH = 480;
const POSTER_AT = 1 / 3; // of a video's length: past any black opening

export function fileCard(file, route) {
  const picture = thumbnail(file, file.duration * POSTER_AT);
  picture.append(h("span.length", {}, file.picture ? "picture" : clock(file.duration)));
  return h(
    "a.file",
    { href: address("#", { ...route, file: file.id }), title: `${file.name}\n${file.folder}` },
    picture,
    h("strong", {}, file.name),
    h(
      "div.facts",
      {},
      h("span", {}, file.lineCount ? counted(file.lineCount, "line") : "no text"),
      file.doubtfulCount && badge("doubtful", `${file.doubtfulCount} to check`),
      file.correctedCount && badge("corrected", `${file.correctedCount} reviewed`),
      fileBadges(file),
    ),
  );
}

export function hitCard({ file, numbers, start, moment, box, role, corrected, pieces }, route) {
  const text = pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
  return h(
    "a.hit",
    { href: address("#", { ...route, file: file.id, line: numbers.join(), at: moment }) },
    thumbnail(file, moment, place(h(file.picture ? "div.box.spot" : `div.box.${role}`), box, file)),
    h(
      "div.about",
      {},
      h("p.text", { dir: "auto" }, text),
      // In a thumbnail of a page or a poster, the words are too small to make out.
      file.picture && !file.missing && lazyFrame(h("div.crop"), file, { crop: box.join(), width: THUMBNAIL_WIDTH }),
      h(
        "div.facts",
        {},
        !file.picture && h("time", {}, clock(start)),
        h("strong", {}, file.name),
        h(`span.role.${role}`, {}, role),
        corrected && badge("corrected", "reviewed"),
        fileBadges(file),
      ),
      h("div.folder", {}, file.folder),
    ),
  );
}

function thumbnail(file, time, ...overlays) {
  const frame = lazyFrame(h("div.frame", {}, overlays), file, { time, width: THUMBNAIL_WIDTH });
  frame.style.setProperty("--aspect", `${file.width / file.height}`);
  return h("div.thumbnail", {}, frame);
}

function fileBadges(file) {
  return [
    file.stream && badge("plain", file.stream.label),
    file.scanOnly && badge("plain", "saved scan"),
    file.missing && !file.scanOnly && badge("warning", file.replaced ? "replaced by another video" : "file not found"),
    file.changed && badge("warning", "changed since its scan"),
    file.partial && badge("warning", "scanned in part"),
  ];
}
