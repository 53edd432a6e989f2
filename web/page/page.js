// Loads the program, and gives it what `src/window/page.rs` asks for.

import { Files } from "./files.js";
import { Jobs } from "./jobs.js";
import { Speaker } from "./speaker.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = element("game");
const progress = /** @type {HTMLProgressElement} */ (element("progress"));

/** @param {string} words */
function giveUp(words) {
  element("curtain").hidden = false;
  element("message").textContent = words;
  progress.hidden = true;
}

function whatIsMissing() {
  if (!globalThis.WebAssembly) return "WebAssembly";
  if (!document.createElement("canvas").getContext("webgl2")) return "WebGL 2";
  return undefined;
}

/** It is unpacked here, so that the host need set no header. */
async function loadProgram() {
  const response = await fetch("ironwill.wasm.packed");
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, next) {
      progress.value += chunk.length;
      next.enqueue(chunk);
    },
  });
  const [packed, unpacker] = await Promise.all([new Response(response.body.pipeThrough(counter)).arrayBuffer(), loadUnpacker()]);
  return WebAssembly.compile(unpacker.unpack(new Uint8Array(packed)));
}

async function loadUnpacker() {
  const unpacker = await import(new URL("ironwill_unpack.js", import.meta.url).href);
  await unpacker.default({ module_or_path: await (await fetch("ironwill_unpack_bg.wasm")).arrayBuffer() });
  return unpacker;
}

/**
 * Offers the files that the browser would not keep as downloads.
 * @param {Files} files
 * @param {string} why
 */
function showUnkept(files, why) {
  const buttons = [...files.unkept].map((path) => {
    const button = document.createElement("button");
    button.textContent = `Download ${path.split("/").pop()}`;
    button.onclick = () => files.download(path);
    return button;
  });
  element("unkept-why").textContent = `${why}, so what you make is lost when this tab closes. Download it to keep it.`;
  element("unkept-files").replaceChildren(...buttons);
  element("unkept").hidden = buttons.length === 0;
}

/** The game takes every key that gets to it, so these are stopped short of it. Copy and paste come as their own events. */
function leaveTheBrowserItsKeys() {
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, (event) => {
      const isChord = (event.ctrlKey || event.metaKey) && !event.altKey;
      const isBrowsers = ["F5", "F11", "F12"].includes(event.key) || (isChord && /^[cxvrtw0-9]$/i.test(event.key));
      if (isBrowsers) event.stopPropagation();
    }, { capture: true });
  }
}

/** @param {Files} files */
function takeFilesIn(files) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    files.receive([...(event.dataTransfer?.files ?? [])]);
  });
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => {
    files.receive([...(picker.files ?? [])]);
    picker.value = "";
  };
  return picker;
}

async function start() {
  const [files, program] = await Promise.all([Files.open(showUnkept), loadProgram()]);
  const picker = takeFilesIn(files);
  const jobs = new Jobs(program);
  const speaker = new Speaker();
  let wasHidden = false;
  let isFragmentNew = true;
  document.addEventListener("visibilitychange", () => (wasHidden ||= document.hidden));
  addEventListener("hashchange", () => (isFragmentNew = true));
  element("unkept-close").onclick = () => {
    element("unkept").hidden = true;
    canvas.focus();
  };
  leaveTheBrowserItsKeys();

  const ironwill = {
    showGame() {
      element("curtain").hidden = true;
      canvas.focus();
    },
    isMac: () => /Mac/.test(navigator.userAgent),
    wantsStatus: () => new URLSearchParams(location.search).has("status"),
    wasHidden() {
      const was = wasHidden;
      wasHidden = false;
      return was;
    },
    takeFragment() {
      const isLink = isFragmentNew && location.hash.startsWith("#game=");
      isFragmentNew = false;
      return isLink ? location.hash : undefined;
    },
    /** @param {string} fragment */
    addressWith(fragment) {
      history.replaceState(null, "", fragment);
      return location.href;
    },
    read: files.read.bind(files),
    write: files.write.bind(files),
    paths: files.paths.bind(files),
    age: files.age.bind(files),
    download: files.download.bind(files),
    takeArrivals: files.takeArrivals.bind(files),
    pick: () => picker.click(),
    loadSound: speaker.load.bind(speaker),
    playSound: speaker.play.bind(speaker),
    startJob: jobs.start.bind(jobs),
    takeNews: jobs.takeNews.bind(jobs),
    stopJob: jobs.stop.bind(jobs),
    job: () => undefined,
  };
  Object.assign(globalThis, { ironwill });

  const stopped = "The game has stopped. Load the page again: your game was saved a few seconds ago.";
  addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && giveUp(stopped));
  canvas.addEventListener("webglcontextlost", () => giveUp(stopped));
  element("message").textContent = "Starting…";
  const { default: run } = await import(new URL("ironwill.js", import.meta.url).href);
  await run({ module_or_path: program });
}

const missing = whatIsMissing();
if (missing) {
  giveUp(`Ironwill needs ${missing}, which this browser lacks or has switched off. Try a recent Chrome, Firefox or Safari.`);
} else {
  start().catch((error) => giveUp(`Ironwill could not start: ${error.message}. Try loading the page again.`));
}
