// The library, and the hits of a search.

import { ROLES, badge, capital, chooser, clock, counted, emptyState, h, place, sentinel, toast } from "./dom.js";
import { address, get, lazyFrame } from "./server.js";

const THUMBNAIL_WIDTH = 480;
const POSTER_AT = 1 / 3; // of a video's length: past any black opening
const ORDERS = [["name", "By name"], ["recent", "Newest"], ["doubtful", "Most to check"]];

export async function showBrowser(route, go) {
  const { q, role, name, fuzzy, order } = route;
  const load = (offset) =>
    q ? get("search", { q, role, name, fuzzy, offset }) : get("files", { name, order, offset });
  const change = (changes) => go({ ...route, ...changes }, { replace: true });
  const card = q ? (hit) => hitCard(hit, route) : fileCard;

  let page = await load(0);
  const list = h(q ? "div.hits" : "div.library", {}, page.items.map(card));
  const heading = h("h1");
  const updateHeading = () => {
    heading.textContent = q
      ? counted(list.children.length, "hit") + (page.more ? " and more" : "")
      : `${counted(page.totals.files, "file")}, ${counted(page.totals.lines, "line")}`;
  };
  const more = sentinel(async () => {
    if (!page.more) return;
    page.more = false;
    try {
      page = await load(list.children.length);
    } catch (error) {
      return toast(error.message, "error");
    }
    list.append(...page.items.map(card));
    updateHeading();
    more.rearm();
  });
  updateHeading();

  const controls = q
    ? [
        chooser("Role", [["", "All"], ...ROLES.map((one) => [one, capital(one)])], role ?? "", (value) =>
          change({ role: value }),
        ),
        h("label.switch", {}, fuzzySwitch(fuzzy, change), "Forgive misreadings"),
      ]
    : [chooser("Order", ORDERS, order ?? "name", (value) => change({ order: value }))];
  const nameFilter = h("input", {
    type: "search",
    placeholder: "File or folder",
    ariaLabel: "File or folder",
    value: name ?? "",
    onchange: ({ target }) => change({ name: target.value.trim() }),
  });
  return {
    title: q,
    element: h(
      "div.browser",
      {},
      h("div.controls", {}, heading, controls, nameFilter),
      page.items.length ? list : nothingFound(route, change),
      more,
    ),
    open: more.rearm,
    onKey: (key) => moveFocus(list, key),
  };
}

function fuzzySwitch(fuzzy, change) {
  const onchange = ({ target }) => change({ fuzzy: target.checked && 1 });
  return h("input", { type: "checkbox", checked: Boolean(fuzzy), onchange });
}

function nothingFound({ q, role, name, fuzzy }, change) {
  const offer = (label, changes) => h("button", { onclick: () => change(changes) }, label);
  if (!q && !name) {
    return emptyState("The index is empty", "Add videos and pictures with ", h("code", {}, "overtext index FOLDER"));
  }
  return emptyState(
    q ? `No line matches “${q}”` : `No file matches “${name}”`,
    (role || name) && offer("Remove the filters", { role: "", name: "" }),
    q && !fuzzy && offer("Forgive misreadings", { fuzzy: 1 }),
    fuzzy && !role && !name && "Try fewer words, or the beginning of one.",
  );
}

function moveFocus(list, key) {
  const step = { ArrowDown: 1, j: 1, ArrowRight: 1, ArrowUp: -1, k: -1, ArrowLeft: -1 }[key];
  if (!step) return false;
  const cards = [...list.children];
  const next = cards.indexOf(document.activeElement) + step;
  (next < 0 ? document.getElementById("query") : cards[next])?.focus();
  return true;
}

function thumbnail(file, time, ...overlays) {
  const frame = lazyFrame(h("div.frame", {}, overlays), file, { time, width: THUMBNAIL_WIDTH });
  frame.style.setProperty("--aspect", file.width / file.height);
  return h("div.thumbnail", {}, frame);
}

function fileBadges(file) {
  return [
    file.missing && badge("warning", file.replaced ? "replaced by another video" : "file not found"),
    file.changed && badge("warning", "changed since its scan"),
    file.partial && badge("warning", "scanned in part"),
  ];
}

function fileCard(file) {
  const picture = thumbnail(file, file.duration * POSTER_AT);
  picture.append(h("span.length", {}, file.picture ? "picture" : clock(file.duration)));
  return h(
    "a.file",
    { href: address("#", { file: file.id }), title: `${file.name}\n${file.folder}` },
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

function hitCard({ file, line, pieces }, route) {
  const text = pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
  return h(
    "a.hit",
    { href: address("#", { ...route, file: file.id, line: line.number }) },
    thumbnail(file, line.still.time, place(h(`div.box.${line.role}`), line.still.box, file)),
    h(
      "div.about",
      {},
      h("p.text", { dir: "auto" }, text),
      h(
        "div.facts",
        {},
        !file.picture && h("time", {}, clock(line.start)),
        h("strong", {}, file.name),
        !file.picture && h(`span.role.${line.role}`, {}, line.role),
        line.correction && badge("corrected", "reviewed"),
        fileBadges(file),
      ),
      h("div.folder", {}, file.folder),
    ),
  );
}
