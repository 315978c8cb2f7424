// Loads the game, and does for it what only a page can.
// @ts-check
"use strict";

const cover = document.getElementById("cover");

/** The demo that the address asks for, until the game takes it. @type {string | null} */
let wantedLink = location.hash.slice(1);
addEventListener("hashchange", () => { wantedLink = location.hash.slice(1); });

/** @param {string} path @returns {Promise<Response>} */
async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: status ${response.status}`);
  return response;
}

// The game calls these.
var gymkhana = {
  manifest: "",
  touchscreen: matchMedia("(pointer: coarse)").matches,

  /** @returns {string | null} */
  takeLink() {
    const link = wantedLink;
    wantedLink = null;
    return link;
  },

  /** Puts a demo in the address. Leaving the menu adds a step, so that Back returns to it. @param {string} link */
  setLink(link) {
    if (location.hash.slice(1).split("?")[0] === link) return;
    const address = link ? "#" + link : location.pathname + location.search;
    history[location.hash ? "replaceState" : "pushState"](null, "", address);
  },

  /** @param {string} status */
  setStatus(status) {
    cover.hidden = true;
    document.title = "Gymkhana: " + status;
    document.querySelector("canvas").setAttribute("aria-label", status);
  },

  /** @param {string} path @returns {Promise<Uint8Array | string>} the file, or why it did not come */
  async fetch(path) {
    try {
      const response = await get(path.split("/").map(encodeURIComponent).join("/"));
      return new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      return String(error.message);
    }
  },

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
  const { instance } = await WebAssembly.instantiateStreaming(new Response(program, { headers: { "Content-Type": "application/wasm" } }), go.importObject);
  await go.run(instance);
  gymkhana.fail("The game has stopped. Reload the page to start it again.");
}

start().catch((error) => gymkhana.fail("The game could not load: " + error.message));
