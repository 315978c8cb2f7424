// Runs a second copy of the program, which trains while the page's own draws.
// @ts-check
"use strict";

importScripts("wasm_exec.js");

// Ebitengine sets up its canvas as the program starts. A worker has no page, so it gets one on which all is ignored.
const inert = new Proxy(() => {}, { get: () => inert, set: () => true, apply: () => inert });
Object.assign(self, { window: inert, document: inert, Document: class { get hidden() { return true; } } });

/** Lets the trainer send its next report. */
let allowReport = () => {};

// The trainer calls these.
var gymkhana = {
  manifest: "",
  job: "",

  /** @param {string} path @returns {Promise<Response>} */
  fetch: (path) => fetch(path),

  /** @param {string} report @param {Uint8Array | null} model @returns {Promise<void>} settles when the page has taken them */
  send(report, model) {
    postMessage({ report, model });
    return new Promise((resolve) => { allowReport = resolve; });
  },

  /** @param {string} error */
  fail: (error) => postMessage({ error }),
};

onmessage = async ({ data }) => {
  onmessage = () => allowReport();
  gymkhana.manifest = data.manifest;
  gymkhana.job = data.job;
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(data.program, go.importObject));
    gymkhana.fail("the trainer has stopped");
  } catch (error) {
    gymkhana.fail("the trainer has stopped: " + error.message);
  }
};
