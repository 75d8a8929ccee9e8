// Which key presses are commands, and what they are called.

import { isComposing, targetOf } from "./dom.js";

const WITH_CONTROL = { z: "u", y: "y", h: "f" };

/** `onKey` gets a key's name and whether it would type a character, and says whether it did anything. */
export function listenForKeys({ query, help, onKey }) {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || isComposing(event) || event.defaultPrevented) return;
    const [key, target] = [nameOf(event), targetOf(event)];
    // AltGr arrives as Ctrl with Alt, and many keyboards need it or Option for [ and ].
    const control = event.metaKey || (event.ctrlKey && !event.altKey);
    if (target === query && key === "ArrowDown") onKey(key);
    else if (target === query && key === "Escape") query.blur();
    else if (target.closest("input:not([type=checkbox]), textarea, select, .editor")) return;
    else if (control && key in WITH_CONTROL) {
      if (!onKey(key === "z" && event.shiftKey ? "y" : WITH_CONTROL[key])) return;
    } else if (control || (event.altKey && !"[]".includes(key))) return;
    else if (target.matches("button, a, input") && ["Enter", " "].includes(key)) return;
    else if (!onKey(key, [...event.key].length === 1)) {
      if (document.activeElement.closest(".editor")) return; // the view has passed the key on, as typing
      if (key === "/") query.select();
      else if (key === "?") help.showModal();
      else return;
    }
    event.preventDefault();
  });
  // After a click on a button, Space and Enter go back to the video and the list.
  addEventListener("click", (event) => {
    const control = targetOf(event).closest("button, [type=checkbox]");
    if (event.detail && control instanceof HTMLElement && !control.closest("dialog, .editor")) control.blur();
  });
}

/** Caps Lock changes nothing, and on a keyboard of another script a key is named by its place. */
function nameOf({ key = "", code }) {
  if (key.length > 1) return key;
  const foreign = /[\p{L}\p{M}]/u.test(key) && !/\p{Script=Latin}/u.test(key);
  const places = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };
  return (foreign ? (places[code] ?? code.replace("Key", "")) : key).toLowerCase();
}
