// The library, and the hits of a search. The controls stay in place, so that they keep their focus and typing.

import { fileCard, hitCard } from "./cards.js";
import {
  ROLES,
  capital,
  checkbox,
  chooser,
  counted,
  emptyState,
  fill,
  h,
  onTyping,
  sentence,
  sentinel,
  targetOf,
} from "./dom.js";
import { get, index } from "./server.js";

const ORDERS = [
  ["name", "By name"],
  ["recent", "Newest"],
  ["doubtful", "Most to check"],
];
const STEPS = { ArrowDown: 1, j: 1, ArrowRight: 1, ArrowUp: -1, k: -1, ArrowLeft: -1 };

export class Browser {
  /** `change` shows the list with other parts in its address. */
  constructor(change) {
    this.change = change;
    this.heading = h("h1");
    const roles = [["", "All"], ...ROLES.map((role) => [role, capital(role)])];
    this.roles = chooser("Role", roles, (role) => change({ role }));
    this.orders = chooser("Order", ORDERS, (order) => change({ order }));
    this.fuzzy = checkbox("Forgive misreadings", ({ target }) => change({ fuzzy: target.checked && 1 }));
    this.name = h("input", { type: "search", placeholder: "File or folder", ariaLabel: "File or folder" });
    this.stopTyping = onTyping(this.name, () => this.element.isConnected && change({}, this.name));
    this.results = h("div");
    const controls = h("div.controls", {}, this.heading, this.roles, this.fuzzy, this.orders, this.name);
    this.element = h("div.browser", {}, controls, this.results);
  }

  get typedName() {
    return this.name.value.trim();
  }

  /** A view of this route, with as many cards as there were at `place`. */
  async load(route, place, { keepTyping }) {
    const { q, role, name, fuzzy, order } = route;
    const ask = (part) =>
      q ? get("search", { q, role, name, fuzzy, ...part }) : get("files", { name, order, ...part });
    if (!keepTyping) {
      this.stopTyping();
      this.name.value = name ?? "";
    }
    const first = await ask({ count: place?.count || null });
    const nothing = !first.items.length && nothingFound(route, first, await index(), this.change);
    const list = h(q ? "div.hits" : "div.library");
    let focused = place?.focused;
    list.onclick = (event) => (focused = [...list.children].indexOf(targetOf(event).closest("a")));
    const add = ({ items, more, totals }) => {
      list.append(...items.map((item) => (q ? hitCard(item, route) : fileCard(item, route))));
      if (!list.isConnected) return;
      this.heading.textContent = q
        ? counted(list.children.length, "hit") + (more ? " and more" : "")
        : `${counted(totals.files, "file")}, ${counted(totals.lines, "line")}`;
      if (more) list.after(loader(() => ask({ offset: list.children.length }), add));
    };
    return {
      title: q,
      element: this.element,
      open: () => {
        this.showControls(route);
        fill(this.results, list, nothing);
        add(first);
        scrollTo(0, place?.scroll ?? 0);
        list.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
      },
      place: () => ({ count: list.children.length, scroll: scrollY, focused }),
      onKey: (key) => moveFocus(list, key),
    };
  }

  showControls({ q, role = "", fuzzy, order = "name" }) {
    this.roles.press(role);
    this.orders.press(order);
    this.fuzzy.input.checked = Boolean(fuzzy);
    this.roles.hidden = this.fuzzy.hidden = !q;
    this.orders.hidden = Boolean(q);
  }
}

/** Gives the next page to `add` when it comes near the screen. If that fails, it offers another try. */
function loader(ask, add) {
  let busy = false;
  const load = async () => {
    if (busy) return;
    busy = true;
    try {
      const page = await ask();
      element.remove();
      add(page);
    } catch (error) {
      fill(element, h("p", { role: "alert" }, sentence(error.message)), h("button", { onclick: load }, "Try again"));
      busy = false;
    }
  };
  const watcher = sentinel(load);
  const element = h("div.more", {}, watcher);
  watcher.rearm();
  return element;
}

function nothingFound({ q, role, name, fuzzy }, { noFiles }, { command }, change) {
  const offer = (label, changes) => h("button", { onclick: () => change(changes) }, label);
  if (noFiles && name) return emptyState(`No file matches “${name}”`, offer("Remove the filter", { name: "" }));
  if (noFiles) return emptyState("The index is empty", "Add videos and pictures with ", h("code", {}, command));
  return emptyState(
    `No line matches “${q}”`,
    (role || name) && offer("Remove the filters", { role: "", name: "" }),
    !fuzzy && offer("Forgive misreadings", { fuzzy: 1 }),
    fuzzy && !role && !name && "Try fewer words, or the beginning of one.",
  );
}

function moveFocus(list, key) {
  if (!STEPS[key]) return false;
  const cards = [...list.children];
  const next = cards.indexOf(document.activeElement) + STEPS[key];
  (next < 0 ? document.getElementById("query") : cards[next])?.focus();
  return true;
}
