// Talking to `overtext serve`.

import { h } from "./dom.js";

// A browser opens six connections at most. Pictures leave some free for the video and for saving.
const PICTURES_AT_ONCE = 3;

export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function ask(path, parameters, options) {
  let response;
  try {
    response = await fetch(address(`api/${path}`, parameters), options);
  } catch {
    throw new Error("Overtext does not answer. Is `overtext serve` still running?");
  }
  if (response.ok) return response;
  if (response.status === 403) throw new Error(await response.text());
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export async function get(path, parameters) {
  return (await ask(path, parameters)).json();
}

export async function putCorrection(file, line, correction) {
  const response = await ask(
    `files/${file.id}/lines/${line.number}`,
    { revision: file.revision },
    { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(correction ?? {}) },
  );
  return response.json();
}

export function frameAddress(file, parameters) {
  return address(`api/files/${file.id}/frame`, parameters);
}

const waiting = new Set();
let loading = 0;
const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) waiting[isIntersecting ? "add" : "delete"](target);
    loadWaiting();
  },
  { rootMargin: "200px" },
);

function loadWaiting() {
  for (const holder of waiting) {
    if (loading >= PICTURES_AT_ONCE) return;
    waiting.delete(holder);
    watcher.unobserve(holder);
    if (!holder.isConnected) continue;
    loading += 1;
    const image = h("img", { alt: "", src: holder.dataset.source });
    image.onload = image.onerror = ({ type }) => {
      if (type === "load") holder.prepend(image);
      holder.classList.add(type === "load" ? "loaded" : "unavailable");
      loading -= 1;
      loadWaiting();
    };
  }
}

/** Fills `holder` with a frame once it is on the screen: each one costs the server a seek and a decode. */
export function lazyFrame(holder, file, parameters) {
  if (file.missing) holder.classList.add("unavailable");
  else {
    holder.dataset.source = frameAddress(file, parameters);
    watcher.observe(holder);
  }
  return holder;
}
