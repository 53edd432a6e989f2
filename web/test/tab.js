// The built page in a tab of Chromium, served from a sub-path by a host that sets no header but the type.

import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

const SUB_PATH = "/some/where/";
const PATIENCE_MS = 120_000;
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** @param {string} name */
function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; run scripts/web_test.sh`);
  return value;
}

/** @param {string} name */
export const builtFile = (name) => join(setting("IRONWILL_PAGE"), name);

/** Files that the host serves in place of the built ones. */
export const uploads = /** @type {Map<string, string>} */ (new Map());

export const scratch = mkdtempSync(join(tmpdir(), "ironwill-"));

/**
 * What the desktop program reports.
 * @param {...string} words
 */
export function desktop(...words) {
  return JSON.parse(execFileSync(setting("IRONWILL"), [...words, "--json"], { cwd: scratch, encoding: "utf8" }));
}

/**
 * What the desktop program says of a file. It throws if that has a mistake.
 * @param {string} path
 */
export const check = (path) => execFileSync(setting("IRONWILL"), ["check", path], { encoding: "utf8" });

const host = createServer(async (request, response) => {
  const path = new URL(request.url ?? "", "http://localhost").pathname;
  const name = path.slice(SUB_PATH.length) || "index.html";
  const file = path.startsWith(SUB_PATH) && (uploads.get(name) ?? (await readFile(builtFile(name)).catch(() => false)));
  response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(file || "");
});
await new Promise((resolve) => host.listen(0, "127.0.0.1", () => resolve(undefined)));
const { port } = /** @type {import("node:net").AddressInfo} */ (host.address());
export const address = `http://127.0.0.1:${port}${SUB_PATH}?status`;

/** @param {string[]} flags */
const launch = (...flags) =>
  chromium.launch({
    executablePath: setting("CHROMIUM"),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });

const browser = await launch();
// A density that is only emulated does not reach a canvas.
const denseBrowser = await launch("--force-device-scale-factor=2");

export async function close() {
  await browser.close();
  await denseBrowser.close();
  host.close();
}

export class Tab {
  /** @type {string[]} */
  errors = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /**
   * One in a browser that has never seen the page. It is not loaded yet.
   * @param {import("playwright-core").BrowserContextOptions} options
   */
  static async fresh(options = {}) {
    const context = await (options.deviceScaleFactor ? denseBrowser : browser).newContext({ viewport: { width: 1280, height: 720 }, ...options });
    return new Tab(await context.newPage());
  }

  /** Another in the same browser, and so on the same files. */
  async second() {
    const tab = new Tab(await this.page.context().newPage());
    await tab.load();
    return tab;
  }

  /** As the player does, so that the page is told that it is closing. */
  async reload() {
    await this.page.reload();
    await this.page.locator("#curtain").waitFor({ state: "hidden" });
    return this.settle();
  }

  /**
   * Clicks, and returns the path of the file that is downloaded.
   * @param {[number, number]} point
   */
  async download(point) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(point)]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /**
   * The paths of the stored files in one of the player's folders.
   * @param {string} folder
   * @returns {Promise<string[]>}
   */
  files(folder) {
    return this.page.evaluate((folder) => Object(globalThis).ironwill.pathsIn(`ironwill/${folder}`), folder);
  }

  /** @param {RegExp} words */
  isTold(words) {
    return this.until((status) => status.notices.some((/** @type {string} */ notice) => words.test(notice)));
  }

  async load(url = address) {
    await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.page.locator("#curtain").waitFor({ state: "hidden" });
    return this.settle();
  }

  /** @param {string} path */
  text(path) {
    return this.page.evaluate((path) => new TextDecoder().decode(Object(globalThis).ironwill.read(path)), path);
  }

  async status() {
    return JSON.parse(await this.text("status.json"));
  }

  /** @param {(status: any) => boolean} holds */
  async until(holds) {
    const giveUp = Date.now() + PATIENCE_MS;
    for (;;) {
      const status = await this.status();
      if (holds(status)) return status;
      if (Date.now() > giveUp || this.errors.length > 0) throw new Error(`waited in vain for ${holds}; ${this.errors}`);
      await this.page.waitForTimeout(100);
    }
  }

  /** Returns the status once the game has had time to take input in. */
  async settle() {
    const { frame } = await this.status();
    return this.until((status) => status.frame >= frame + 3);
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
    return this.status();
  }

  /**
   * @param {[number, number]} point
   * @param {"left" | "right"} button
   */
  async click([x, y], button = "left") {
    await this.page.mouse.move(x, y);
    await this.settle();
    await this.page.mouse.click(x, y, { button });
    return this.settle();
  }

  /**
   * @param {[number, number]} cell
   * @param {"left" | "right"} button
   */
  async clickCell([x, y], button = "left") {
    const { origin, zoom } = await this.status();
    return this.click([origin[0] + x * zoom, origin[1] + y * zoom], button);
  }

  /** @param {string} path */
  async drop(path) {
    const file = { name: basename(path), bytes: [...(await readFile(path))] };
    await this.page.evaluate(({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, file);
  }

  /** @param {string} name */
  async screenshot(name) {
    await this.page.screenshot({ path: join(setting("IRONWILL_SCREENSHOTS"), `${name}.png`) });
  }

  close() {
    return this.page.context().close();
  }
}
