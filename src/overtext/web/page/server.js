// Talking to `overtext serve`.

import { h } from "./dom.js";

// A browser opens six connections at most. Pictures leave some free for the video and for saving.
const PICTURES_AT_ONCE = 3;

export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

// Each start of the server has a new token in its path. A tab of the new one tells those of the old one, so that
// their waiting changes are saved. Unlike a cookie, this channel reaches only pages of this very port.
const tabs = new BroadcastChannel("overtext");
tabs.onmessage = ({ data }) =>
  /^\/[0-9a-f]+\/$/.test(data) && history.replaceState(history.state, "", data + location.hash);
tabs.postMessage(location.pathname);

let described = null;

/** The index that this tab shows. Every request names it, as another may be served on this port by then. */
export async function index() {
  return (described ??= await (await request("api/index")).json());
}

export async function ask(path, parameters, options = {}) {
  const headers = { "Overtext-Index": (described ?? (await index())).name };
  return request(address(`api/${path}`, parameters), { ...options, headers });
}

export async function get(path, parameters) {
  return (await ask(path, parameters)).json();
}

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Error("Overtext does not answer. Is it still running?");
  }
  if (response.ok) return response;
  const text = await response.text();
  const explained = response.headers.get("Content-Type") === "application/json";
  throw Object.assign(new Error(explained ? JSON.parse(text).detail : text), { status: response.status });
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
    const done = ({ type }) => {
      if (type === "load") holder.prepend(image);
      holder.classList.add(type === "load" ? "loaded" : "unavailable");
      loading -= 1;
      loadWaiting();
    };
    for (const type of ["load", "error"]) image.addEventListener(type, done);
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
