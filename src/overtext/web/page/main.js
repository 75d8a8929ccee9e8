// The address after # says what is shown: a file, search results, or the library.

import { showBrowser } from "./browse.js";
import { emptyState, fill } from "./dom.js";
import { showReview } from "./review.js";
import { address } from "./server.js";

const TYPING_PAUSE_MILLISECONDS = 150;
const [container, query, help] = ["view", "query", "help"].map((id) => document.getElementById(id));
let view = null;
let visits = 0;
let shownAddress;
let typingTimer;

function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(2)));
}

function go(route, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address("#", route));
  return show();
}

async function show() {
  if (view?.mayLeave?.() === false) return history.pushState(null, "", shownAddress);
  const route = currentRoute();
  const visit = ++visits;
  if (document.activeElement !== query || query.value.trim() !== (route.q ?? "")) query.value = route.q ?? "";
  container.ariaBusy = true;
  let next;
  try {
    next = await (route.file ? showReview(route) : showBrowser(route, go));
  } catch (error) {
    next = { title: "Error", element: emptyState("This cannot be shown", error.message) };
  }
  if (visit !== visits) return;
  view?.close?.();
  view = next;
  document.title = view.title ? `${view.title} – Overtext` : "Overtext";
  fill(container, view.element).ariaBusy = false;
  view.open?.();
  scrollTo(0, 0);
  // Coming back from a file, carry on from its card.
  const card = [...container.querySelectorAll("a.hit, a.file")].find(({ hash }) => hash === shownAddress);
  if (document.activeElement !== query) card?.focus();
  shownAddress = location.hash;
}

function search() {
  clearTimeout(typingTimer);
  const { file, line, ...route } = currentRoute();
  return go({ ...route, q: query.value.trim() }, { replace: !file && Boolean(route.q) });
}

function searchSoon({ isComposing }) {
  clearTimeout(typingTimer);
  if (!isComposing) typingTimer = setTimeout(search, TYPING_PAUSE_MILLISECONDS);
}

function onKey(event) {
  const { key, target } = event;
  // AltGr arrives as Ctrl with Alt, and many keyboards need it or Option for [ and ].
  const command = event.metaKey || (event.ctrlKey && !event.altKey);
  if (help.open || event.isComposing || event.defaultPrevented) return;
  if (target === query && key === "ArrowDown") view?.onKey?.(key);
  else if (target === query && key === "Escape") query.blur();
  else if (target.matches("input:not([type=checkbox]), textarea, select")) return;
  else if (command && key === "z") view?.onKey?.("u");
  else if (command || (event.altKey && !"[]".includes(key))) return;
  else if (target.matches("button, a, input") && ["Enter", " "].includes(key)) return;
  else if (key === "/") query.select();
  else if (key === "?") help.showModal();
  else if (!view?.onKey?.(key)) return;
  event.preventDefault();
}

function switchTheme() {
  const chosen = document.documentElement.dataset.theme;
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = document.documentElement.dataset.theme = dark ? "light" : "dark";
}

// The server has set a cookie, so the token need not show, or be copied with a link.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
document.getElementById("theme").onclick = switchTheme;
document.getElementById("help-button").onclick = () => help.showModal();
document.getElementById("search").onsubmit = (event) => {
  event.preventDefault();
  search().then(() => view.onKey?.("ArrowDown"));
};
help.onclick = ({ target }) => target === help && help.close();
query.oninput = searchSoon;
query.addEventListener("compositionend", searchSoon);
addEventListener("keydown", onKey);
// After a click on a button, Space and Enter go back to the video and the list.
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
addEventListener("hashchange", show);
show().then(() => currentRoute().file || query.focus());
