// Loads the program, and gives it what `crates/window/src/page.rs` asks for.

import { Files } from "./files.js";
import { playALastFrameWhenHidden } from "./hiding.js";
import { Jobs } from "./jobs.js";
import { Speaker } from "./speaker.js";
import { Arrivals, download } from "./transfers.js";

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

/** @param {string} [why] files are not being kept, if they are not. */
function showUnkept(why) {
  element("unkept-why").textContent = `${why}, so what you make is lost when this tab closes. Download it to keep it.`;
  element("unkept").hidden = !why;
}

/** Something that has happened, until the program has asked. */
function flag() {
  let isRaised = false;
  return {
    raise: () => void (isRaised = true),
    take() {
      const was = isRaised;
      isRaised = false;
      return was;
    },
  };
}

/**
 * A page that is not served securely has no clipboard, and any browser may refuse.
 * @param {string} text
 * @param {() => void} onCopied
 */
async function copy(text, onCopied) {
  try {
    await navigator.clipboard.writeText(text);
    onCopied();
  } catch {
    const field = /** @type {HTMLInputElement} */ (element("uncopied-text"));
    element("uncopied").hidden = false;
    field.value = text;
    field.focus();
    field.select();
  }
}

function takeFragment() {
  const fragment = location.hash;
  if (!/^#(game|level|challenge)=/.test(fragment)) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return fragment;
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

async function start() {
  const [files, program] = await Promise.all([Files.open(showUnkept), loadProgram()]);
  const arrivals = new Arrivals(files);
  const jobs = new Jobs(program);
  const speaker = new Speaker();
  const [hidden, copied, everything] = [flag(), flag(), flag()];
  playALastFrameWhenHidden(hidden.raise, () => files.send());
  element("unkept-download").onclick = everything.raise;
  for (const box of ["unkept", "uncopied"]) {
    element(`${box}-close`).onclick = () => {
      element(box).hidden = true;
      canvas.focus();
    };
  }
  leaveTheBrowserItsKeys();

  const ironwill = {
    showGame() {
      element("curtain").hidden = true;
      canvas.focus();
    },
    isMac: () => /Mac/.test(navigator.userAgent),
    wantsStatus: () => new URLSearchParams(location.search).has("status"),
    wasHidden: hidden.take,
    takeFragment,
    addressWith: (/** @type {string} */ fragment) => new URL(fragment, location.href).href,
    copy: (/** @type {string} */ text) => void copy(text, copied.raise),
    hasCopied: copied.take,
    read: files.read.bind(files),
    write: files.write.bind(files),
    remove: files.remove.bind(files),
    pathsIn: files.pathsIn.bind(files),
    age: files.age.bind(files),
    takeWriteResult: files.takeWriteResult.bind(files),
    hasNewsFromOtherTabs: files.hasNewsFromOtherTabs.bind(files),
    isPersistent: () => files.isPersistent,
    wantsEverything: everything.take,
    download,
    takeArrivals: arrivals.take.bind(arrivals),
    pick: arrivals.pick.bind(arrivals),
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
