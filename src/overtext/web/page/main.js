// The address after # says what is shown: a file, search results, or the library.

import { Browser } from "./browse.js";
import { emptyState, fill, h, onTyping, sentence } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { showReview } from "./review.js";
import { address } from "./server.js";

const container = document.getElementById("view");
const query = /** @type {HTMLInputElement} */ (document.getElementById("query"));
const help = /** @type {HTMLDialogElement} */ (document.getElementById("help"));
const browser = new Browser(change);
/**
 * @type {null | {
 *   title: string, element: HTMLElement, open?: () => void, close?: () => void, place?: () => object,
 *   mayLeave?: () => Promise<boolean>, onKey?: (name: string, typed?: boolean) => boolean,
 * }}
 */
let view = null;
let visits = 0;
let shownAddress;
let typingIn = null; // the box whose typing made the present entry of the history

function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(2)));
}

/** Shows the list with these changes, and with whatever has been typed by now. One spell of typing is one step back. */
function change(changes, box = null) {
  const { file, line, at, ...route } = currentRoute();
  const typed = { q: query.value.trim(), ...(!file && { name: browser.typedName }) };
  const next = address("#", { ...route, ...typed, ...changes });
  if (next !== (location.hash || "#")) history[box && box === typingIn ? "replaceState" : "pushState"](null, "", next);
  typingIn = box;
  return show({ asked: true, box });
}

/** `asked` is true for a new search, which starts at its top. Going back or reloading finds the old place. */
async function show({ asked = false, box = null } = {}) {
  const visit = ++visits;
  const mayLeave = (await view?.mayLeave?.()) ?? true;
  if (visit !== visits) return;
  if (!mayLeave) return history.pushState({ visited: true }, "", shownAddress);
  keepPlace();
  const route = currentRoute();
  const returning = route.file ? history.state?.visited : !asked;
  const place = returning ? JSON.parse(sessionStorage.getItem(location.hash)) : null;
  if (!asked) query.value = route.q ?? "";
  container.ariaBusy = "true";
  /** @type {typeof view} */
  let next;
  try {
    next = await (route.file ? showReview(route, place) : browser.load(route, place, { keepTyping: Boolean(box) }));
  } catch (error) {
    const home = h("a.button", { href: "#" }, "All files");
    next = { title: "Error", element: emptyState("This cannot be shown", sentence(error.message), h("br"), home) };
  }
  if (visit !== visits) return;
  view?.close?.();
  view = next;
  document.title = view.title ? `${view.title} – Overtext` : "Overtext";
  if (!view.element.isConnected) fill(container, view.element);
  container.ariaBusy = "false";
  scrollTo(0, 0);
  view.open?.();
  shownAddress = location.hash;
  history.replaceState({ visited: true }, "");
}

function keepPlace() {
  if (view?.place) sessionStorage.setItem(shownAddress, JSON.stringify(view.place()));
}

function switchTheme() {
  const chosen = document.documentElement.dataset.theme;
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = document.documentElement.dataset.theme = dark ? "light" : "dark";
}

history.scrollRestoration = "manual";
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
document.getElementById("theme").onclick = switchTheme;
document.getElementById("help-button").onclick = () => help.showModal();
const stopTyping = onTyping(query, () => change({}, query));
document.getElementById("search").onsubmit = async (event) => {
  event.preventDefault();
  stopTyping();
  await change({}, query);
  typingIn = null;
  view.onKey?.("ArrowDown");
};
help.onclick = ({ target }) => target === help && help.close();
listenForKeys({ query, help, onKey: (name, typed) => view?.onKey?.(name, typed) });
addEventListener("focusout", () => (typingIn = null));
addEventListener("pagehide", keepPlace);
addEventListener("hashchange", () => {
  stopTyping();
  typingIn = null;
  show();
});
show().then(() => document.activeElement === document.body && query.focus({ preventScroll: true }));
