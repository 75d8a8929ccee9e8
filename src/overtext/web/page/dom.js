// Building the page. Strings only ever become text nodes, so nothing in them can act as markup.

export const ROLES = ["subtitle", "caption", "ticker", "watermark", "scene"];
const TOAST_MILLISECONDS = { note: 2500, error: 8000 };
const TYPING_PAUSE_MILLISECONDS = 150;

/**
 * An element from "tag.class.class", its properties, and its children. Empty children are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} name
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(/** @type {Tag} */ (tag)), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/** @template {Element} Kind @param {Kind} element */
export function fill(element, ...children) {
  if (children.length) element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** The element that an event happened at. @param {Event} event */
export function targetOf(event) {
  return /** @type {HTMLElement} */ (event.target);
}

/** Shows a form until it is submitted or closed. `kind` is its class. */
export function openDialog(kind, title, onsubmit, ...content) {
  const close = h("button.quiet", { type: "button", onclick: () => dialog.close() }, "Close ", key("Esc"));
  const form = h("form", { method: "dialog", onsubmit }, h("header", {}, h("h2", {}, title), close), ...content);
  const dialog = h("dialog.asking", { ariaLabel: title, onclose: () => dialog.remove() }, form);
  dialog.classList.add(kind);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function key(name) {
  return h("kbd", {}, name);
}

export function badge(kind, text, title = "") {
  return h(`span.badge.${kind}`, { title }, text);
}

export function emptyState(title, ...explanation) {
  return h("div.empty", {}, h("h2", {}, title), h("p", {}, ...explanation));
}

/** A row of buttons, of which `press` shows one as pressed. `choices` holds [value, label] pairs. */
export function chooser(label, choices, onChoose) {
  const buttons = choices.map(([value, text]) => h("button", { type: "button", onclick: () => onChoose(value) }, text));
  const element = h("div.chooser", { role: "group", ariaLabel: label }, buttons);
  const press = (chosen, isOffered = /** @type {(value: any) => boolean} */ (() => true)) => {
    choices.forEach(([value], at) =>
      Object.assign(buttons[at], { ariaPressed: value === chosen, hidden: !isOffered(value) }),
    );
  };
  return Object.assign(element, { press });
}

export function checkbox(label, onchange) {
  const input = h("input", { type: "checkbox", onchange });
  return Object.assign(h("label.switch", {}, input, label), { input });
}

/** While Chinese or Japanese is being composed, keys such as Enter and Esc belong to the input method. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** Calls `act` when typing in `input` pauses, but not within a composition. Returns what cancels a due call. */
export function onTyping(input, act) {
  let timer;
  const typed = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(act, TYPING_PAUSE_MILLISECONDS);
  };
  for (const type of ["input", "compositionend"]) input.addEventListener(type, typed);
  return () => clearTimeout(timer);
}

/** Puts an element over a box of a file's picture, whatever size that is shown at. */
export function place(element, box, { width, height }) {
  const [left, top, right, bottom] = box;
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(element.style, {
    left: percent(left, width),
    top: percent(top, height),
    width: percent(right - left, width),
    height: percent(bottom - top, height),
  });
  return element;
}

let toastTimer;
export function toast(message, kind = "note") {
  const element = fill(document.getElementById("toast"), message);
  element.className = `showing ${kind}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.classList.remove("showing"), TOAST_MILLISECONDS[kind]);
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capital(word) {
  return word[0].toUpperCase() + word.slice(1);
}

export function sentence(message) {
  return (/^\w+ /.test(message) ? capital(message) : message) + (/[.?!]$/.test(message) ? "" : ".");
}

export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** Seconds as 1:02 or 1:01:02, with the given number of decimals. */
export function clock(seconds, decimals = 0) {
  const time = decimals ? Number(seconds.toFixed(decimals)) : Math.floor(seconds);
  const [hours, minutes] = [Math.floor(time / 3600), Math.floor(time / 60) % 60];
  const rest = (time % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** The reverse of `clock`; NaN for anything else. */
export function parseClock(text) {
  if (!/^(\d+:){0,2}\d+([.,]\d*)?$/.test(text.trim())) return NaN;
  const parts = text.replace(",", ".").split(":");
  return parts.reduce((total, part) => total * 60 + Number(part), 0);
}

/** Calls `more` whenever the returned element comes near the screen. */
export function sentinel(more, root = null) {
  const element = h("div.sentinel");
  const watcher = new IntersectionObserver((changes) => changes.at(-1).isIntersecting && more(), {
    root,
    rootMargin: "600px",
  });
  const rearm = () => {
    watcher.unobserve(element);
    watcher.observe(element);
  };
  return Object.assign(element, { rearm });
}
