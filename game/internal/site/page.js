// Loads the game, and does for it what only a page can.
// @ts-check
"use strict";

const cover = document.getElementById("cover");

// History. The menu and the demo opened from it are two entries, whatever happens within the demo.

/** @returns {string} */
const address = () => location.hash.slice(1);
/** The link that the address asks for, until the game takes it. @type {string | null} */
let wantedLink = address();
let shownLink = wantedLink;
let goingBack = false;

history.replaceState(history.state ?? { fromMenu: false }, "");
addEventListener("hashchange", (event) => {
  if (goingBack) {
    goingBack = false;
    return showAddress();
  }
  history.replaceState(history.state ?? { fromMenu: new URL(event.oldURL).hash === "" }, "");
  wantedLink = address();
});

/** Brings the address in line with the screen. */
function showAddress() {
  if (goingBack || wantedLink !== null || address() === shownLink) return;
  if (shownLink === "" && history.state?.fromMenu) {
    goingBack = true;
    history.back();
  } else if (address() === "") {
    history.pushState({ fromMenu: true }, "", "#" + shownLink);
  } else {
    history.replaceState(history.state, "", shownLink ? "#" + shownLink : location.pathname + location.search);
  }
}

// The browser's own shortcuts never reach the canvas, which would swallow them.

addEventListener("keydown", (event) => {
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !["Control", "Meta", "Alt"].includes(event.key);
  if (modified || /^(F\d+|Browser.*)$/.test(event.code)) event.stopPropagation();
}, true);
addEventListener("wheel", (event) => {
  if (event.ctrlKey) event.stopPropagation();
}, true);
for (const type of ["mousedown", "mouseup"]) {
  addEventListener(type, (event) => {
    if (/** @type {MouseEvent} */ (event).button > 2) event.stopPropagation(); // Back and Forward
  }, true);
}

// A hidden page draws no frames, so the game hears of it afterwards.
let wasHidden = false;
document.addEventListener("visibilitychange", () => { wasHidden ||= document.hidden; });

// Touches. One that has ended is kept until the game has seen it.

/** @type {Map<number, {x: number, y: number, seen: boolean, ended: boolean, cancelled: boolean}>} */
const fingers = new Map();
for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
  addEventListener(type, (event) => {
    for (const touch of /** @type {TouchEvent} */ (event).changedTouches) {
      const seen = type !== "touchstart" && (fingers.get(touch.identifier)?.seen ?? true);
      fingers.set(touch.identifier, { x: touch.clientX, y: touch.clientY, seen, ended: type === "touchend", cancelled: type === "touchcancel" });
    }
  }, true);
}

// Storage. Each site on a host has a database of its own.

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} ask @returns {Promise<T>} */
async function stored(mode, ask) {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("gymkhana " + new URL(".", location.href).pathname, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("kept");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const transaction = (await database).transaction("kept", mode);
  const request = ask(transaction.objectStore("kept"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {File[]} */
const openedFiles = [];
const filePicker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
filePicker.addEventListener("change", () => {
  openedFiles.push(...filePicker.files);
  filePicker.value = "";
});
document.body.append(filePicker);

let downloads = new AbortController();

// The game calls these.
var gymkhana = {
  manifest: "",
  /** The compiled program, which a worker runs too. @type {WebAssembly.Module | null} */
  program: null,
  touchscreen: matchMedia("(pointer: coarse)").matches,

  /** @returns {string | null} */
  takeLink() {
    const link = wantedLink;
    wantedLink = null;
    return link;
  },

  /** @returns {boolean} whether the page has been hidden since the last call */
  takeHidden() {
    const hidden = wasHidden;
    wasHidden = false;
    return hidden;
  },

  /** @returns {[number, number, number, boolean][]} each finger's identifier, place, and whether it was cancelled */
  takeFingers() {
    const list = [];
    for (const [id, finger] of fingers) {
      if (!(finger.ended && finger.seen)) list.push([id, finger.x, finger.y, finger.cancelled]);
      if (finger.ended || finger.cancelled) fingers.delete(id);
      finger.seen = true;
    }
    return list;
  },

  /** @returns {File | undefined} */
  takeFile: () => openedFiles.shift(),
  askForFile: () => filePicker.click(),

  /** @param {string} link */
  setLink(link) {
    shownLink = link;
    showAddress();
  },

  /** @param {string} title @param {string} status */
  setStatus(title, status) {
    cover.hidden = true;
    document.title = title;
    document.querySelector("canvas").setAttribute("aria-label", status);
  },

  /** @param {string} notice */
  setNotice(notice) {
    document.getElementById("notice").textContent = notice;
  },

  /** @param {string} path @returns {Promise<Response>} */
  fetch: (path) => fetch(path, { signal: downloads.signal }),

  cancelDownloads() {
    downloads.abort();
    downloads = new AbortController();
  },

  storedKeys: () => stored("readonly", (store) => store.getAllKeys()),
  /** @param {string} key */
  getStored: (key) => stored("readonly", (store) => store.get(key)),
  /** @param {string} key @param {Uint8Array} bytes */
  putStored: (key, bytes) => stored("readwrite", (store) => store.put(bytes, key)),

  /** @param {string} name @param {Uint8Array} bytes */
  save(name, bytes) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },

  /** @param {string} message */
  fail(message) {
    if (cover.className === "failed") return;
    cover.hidden = false;
    cover.className = "failed";
    document.getElementById("message").textContent = message;
  },
};

/** @param {string} path @returns {Promise<Response>} */
async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: status ${response.status}`);
  return response;
}

/** @returns {Promise<void>} */
async function start() {
  if (location.protocol === "file:") {
    return gymkhana.fail("A browser runs this page only from a web server. Try: play web --serve");
  }
  if (!document.createElement("canvas").getContext("webgl2")) {
    return gymkhana.fail("The game needs WebGL 2, which this browser lacks or has turned off. Turn on hardware acceleration in its settings, or try another browser.");
  }
  const [manifest, packed] = await Promise.all([get("manifest.json"), get("game.wasm.bin")]);
  gymkhana.manifest = await manifest.text();
  const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
  progress.max = JSON.parse(gymkhana.manifest).bytes;
  const program = packed.body.pipeThrough(new DecompressionStream("gzip")).pipeThrough(new TransformStream({
    transform(chunk, next) {
      progress.value += chunk.length;
      next.enqueue(chunk);
    },
  }));
  const go = new Go();
  const response = new Response(program, { headers: { "Content-Type": "application/wasm" } });
  const { instance, module } = await WebAssembly.instantiateStreaming(response, go.importObject);
  gymkhana.program = module;
  await go.run(instance);
  gymkhana.fail("The game has stopped. Reload the page to start it again.");
}

start().catch((error) => gymkhana.fail("The game could not load: " + error.message));
