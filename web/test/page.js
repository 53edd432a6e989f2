// Plays the built page with real keys and clicks. `scripts/web_test.sh` runs it.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { Tab, address, builtFile, check, close, desktop, scratch, uploads } from "./tab.js";

/**
 * Where things are in a window of 1280 × 720.
 * @type {Record<string, [number, number]>}
 */
const AT = {
  goOn: [150, 143],
  arena: [150, 277],
  openingOnAPhone: [150, 215],
  firstBoss: [941, 125],
  firstOnCard: [60, 696],
  secondOnCard: [195, 696],
  playground: [150, 411],
  firstGoal: [1050, 646],
  weight: [77, 187],
  menu: [1248, 16],
  copyLink: [150, 175],
  myLevels: [150, 432],
  more: [935, 141],
  download: [945, 196],
  storedGames: [150, 432],
  moreOfAGame: [935, 163],
  downloadOfAGame: [945, 218],
  everything: [745, 35],
  settings: [150, 370],
  edgeScrolling: [700, 59],
  firstKey: [350, 146],
  text: [300, 300],
};

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

after(close);

/**
 * Runs `story` in a browser that has never seen the page. Any error in its console fails the test.
 * @param {string} name
 * @param {(tab: Tab) => Promise<void>} story
 * @param {import("playwright-core").BrowserContextOptions} options
 */
function inATab(name, story, options = {}) {
  test(name, async () => {
    const tab = await Tab.fresh(options);
    try {
      await story(tab);
      assert.deepEqual(tab.errors, []);
    } finally {
      await tab.screenshot(name.split(" ").slice(0, 5).join("_"));
      await tab.close();
    }
  });
}

/**
 * The hash that the desktop program has at that moment of a built-in level or a file.
 * @param {string} level
 * @param {{ ticks: number }} game
 */
const hashOnTheDesktop = (level, game) => desktop("run", level, "--seconds", String(game.ticks / 30)).hash;

/**
 * Leaves the demo paused, a few seconds in.
 * @param {Tab} tab
 */
async function startTheDemo(tab) {
  assert.equal((await tab.load()).mode, "menu");
  await tab.press("Enter", "Enter");
  await tab.until((status) => status.game.seconds > 2);
  return tab.press("Space");
}

/**
 * @param {any} status
 * @param {string} name
 */
const unit = (status, name) => status.game.units.find((/** @type {any} */ unit) => unit.name === name);

inATab("the demo is played, questioned, edited, saved and resumed", async (tab) => {
  await tab.page.addInitScript(() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
      Object.assign(globalThis, { hasPlayedSound: true });
      start.call(this);
    };
  });
  let status = await startTheDemo(tab);
  assert.equal(status.game.hash, hashOnTheDesktop("harvest_defend", status.game));

  const { zoom } = status;
  await tab.clickCell(unit(status, "miner-1").at);
  await tab.clickCell([9, 20], "right");
  status = await tab.press(".", ".");
  assert.deepEqual(status.selected, ["miner-1"]);
  assert.ok(unit(status, "miner-1").order);
  await tab.press("s", ".", ".");
  await tab.page.mouse.wheel(0, -200);
  await tab.until((status) => status.zoom > zoom);

  await tab.click(AT.firstGoal);
  await tab.screenshot("why");
  await tab.click(AT.weight);
  await tab.page.keyboard.type("0.2", { delay: 200 });
  await tab.press("Enter", "Space", "+", "+");
  await tab.until((status) => status.game.seconds > 22);
  status = await tab.press("Space", "Control+s");
  const harvest = unit(status, "miner-2").ranking.find((/** @type {any} */ ranked) => ranked.goal === "harvest");
  assert.ok(harvest.score < 0.25, "the new weight holds for every harvester");
  assert.ok(await tab.page.evaluate(() => Object(globalThis).hasPlayedSound));

  // Nobody has asked for the unfinished game to be kept.
  await tab.reload();
  assert.equal((await tab.click(AT.goOn)).game.hash, status.game.hash);
  const resumed = await tab.press("Control+l");
  assert.deepEqual([resumed.game.ticks, resumed.game.hash], [status.game.ticks, status.game.hash]);
});

/**
 * Leaves the menu open.
 * @param {Tab} tab
 */
async function copyLink(tab) {
  await tab.click(AT.menu);
  await tab.click(AT.copyLink);
  await tab.isTold(/is copied/);
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

inATab("a link opens the same tick with the same unit", async (tab) => {
  const { game } = await tab.clickCell(unit(await startTheDemo(tab), "miner-1").at);
  const link = await copyLink(tab);
  const later = { ticks: game.ticks + 30 };
  assert.equal(hashOnTheDesktop(link, later), hashOnTheDesktop("harvest_defend", later));

  const stranger = await Tab.fresh();
  await tab.page.goto("about:blank");
  const status = await stranger.load(link);
  assert.deepEqual([status.game.hash, status.selected, status.paused], [game.hash, ["miner-1"], true]);
  assert.equal((await stranger.load(`${address}#game=2.broken`)).mode, "menu");
  await stranger.screenshot("broken_link");
  await stranger.close();
}, CLIPBOARD);

inATab("an example of the manual opens in the playground, and plays as on the desktop", async (tab) => {
  const manual = await tab.page.context().newPage();
  await manual.goto(new URL("manual/docs/course/scores.html", address).href);
  const href = await manual.getByRole("link", { name: "Open in the playground" }).first().getAttribute("href");
  await manual.close();
  const link = new URL(href ?? "");
  assert.equal(link.pathname, new URL(address).pathname);
  await tab.page.goto("about:blank");
  const opened = await tab.load(address + link.hash);
  assert.ok(opened.layers.includes("playground") && !opened.paused);
  const { game } = await tab.press("Space");
  assert.equal(game.hash, hashOnTheDesktop(link.hash, game));
  await tab.screenshot("example");
});

inATab("a reload after a link goes on with the later game", async (tab) => {
  await startTheDemo(tab);
  const link = await copyLink(tab);
  assert.equal(tab.page.url(), address);
  await tab.load(link);
  assert.equal(tab.page.url(), address);
  const { game: linked } = await tab.press("Space");
  await tab.until((status) => status.game.ticks > linked.ticks + 45);
  const { game } = await tab.press("Space");

  assert.equal((await tab.reload()).mode, "menu");
  const resumed = await tab.click(AT.goOn);
  assert.deepEqual([resumed.game.hash, resumed.paused], [game.hash, true]);

  // The same link again is another game.
  await tab.load(link);
  await tab.press("Space", "Space");
  await tab.reload();
  assert.equal((await tab.files("saves")).filter((path) => path.endsWith("unfinished.save")).length, 2);
}, CLIPBOARD);

/**
 * Waits until a verdict of the arena has been stored, and returns the settings.
 * @param {Tab} tab
 */
async function verdict(tab) {
  const settings = "ironwill/settings.ron";
  await tab.page.waitForFunction((path) => {
    const bytes = Object(globalThis).ironwill.read(path);
    return bytes && /last_minds: \{\s*"fight"/.test(new TextDecoder().decode(bytes));
  }, settings, { polling: 200 });
  await tab.settle();
  return tab.text(settings);
}

/**
 * The button that asks for a name and the one that copies are in the same place.
 * @param {Tab} tab
 */
async function copyChallenge(tab) {
  await tab.click(AT.secondOnCard);
  await tab.click(AT.secondOnCard);
  await tab.isTold(/challenge is copied/);
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

inATab("a challenge goes to another browser and back", async (tab) => {
  await tab.load();
  await tab.click(AT.arena);
  await tab.click(AT.firstBoss);
  const link = await copyChallenge(tab);
  assert.ok(link.startsWith(address) && link.length <= 2000);
  await tab.click(AT.firstOnCard);
  assert.match(await verdict(tab), /"bull": \(\s*won: 20/);
  await tab.page.goto("about:blank");

  const friend = await Tab.fresh(CLIPBOARD);
  await friend.load(link);
  assert.match(await verdict(friend), /rivals: \[\s*\(\s*name: "A stranger"/);
  await friend.screenshot("challenge_received");
  const reply = await copyChallenge(friend);
  await friend.close();

  await tab.load(reply);
  await tab.until((status) => status.mode === "playing" && status.game.level === "A stranger");
  const { ranking } = desktop("tournament", "starter", reply, "--match", "fight", "--games", "20");
  assert.equal(ranking[0].name, "A stranger");
}, CLIPBOARD);

inATab("on a phone a puzzle is started by a tap", async (tab) => {
  await tab.load();
  await tab.screenshot("phone_menu");
  await tab.page.touchscreen.tap(...AT.openingOnAPhone);
  const { game } = await tab.until((status) => status.mode === "playing");
  assert.equal(game.level, "First assault");
}, { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });

inATab("a link that the clipboard refuses is shown instead", async (tab) => {
  await tab.page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await startTheDemo(tab);
  await tab.click(AT.menu);
  const { notices } = await tab.click(AT.copyLink);
  assert.match(await tab.page.getByLabel("The link").inputValue(), /#game=/);
  assert.doesNotMatch(notices.join(), /copied/);
});

inATab("two tabs keep each other's settings and quick saves", async (tab) => {
  await tab.load();
  const other = await tab.second();
  await tab.click(AT.settings);
  await other.click(AT.settings);
  await tab.click(AT.firstKey);
  await tab.press("u");
  await other.click(AT.edgeScrolling);
  for (const each of [tab, other]) await each.press("Escape", "Enter", "Enter", "Space");
  await tab.press("Control+s");
  await tab.isTold(/^Saved the game under/);
  await other.press("Control+s");
  await other.isTold(/another window/);
  await other.page.close();

  await tab.reload();
  assert.match(await tab.text("ironwill/settings.ron"), /edge_scrolling: false[^]*"U"/);
  assert.equal((await tab.files("saves")).filter((path) => path.endsWith(".save")).length, 2);
});

inATab("writes of two tabs that cross are both kept", async (tab) => {
  // Neither hears of the other's write before it makes its own.
  await tab.page.context().addInitScript(() => Object.assign(BroadcastChannel.prototype, { postMessage() {} }));
  await tab.load();
  const other = await tab.second();
  await tab.click(AT.settings);
  await other.click(AT.settings);
  await tab.click(AT.firstKey);
  await tab.press("u");
  await other.click(AT.edgeScrolling);
  for (const each of [tab, other]) await each.press("Escape", "Enter", "Enter", "Space");
  await tab.press(".", "Control+s");
  await tab.isTold(/^Saved/);
  await other.press(".", ".", ".", "Control+s");
  const { notices } = await other.isTold(/Both are kept/);
  assert.doesNotMatch(notices.join(), /Saved/);
  await other.page.close();

  await tab.reload();
  assert.match(await tab.text("ironwill/settings.ron"), /edge_scrolling: false[^]*"U"/);
  assert.equal((await tab.files("saves")).filter((path) => path.endsWith(".save")).length, 2);
});

inATab("a level is downloaded as one file that the desktop checks", async (tab) => {
  await startTheDemo(tab);
  await tab.press("`");
  await tab.page.keyboard.type("save");
  await tab.press("Enter", "Escape");
  await tab.isTold(/may clear the page's files/);
  await tab.click(AT.menu);
  await tab.click(AT.myLevels);
  await tab.click(AT.more);
  const level = await tab.download(AT.download);
  assert.match(check(level), /harvest_and_defend.zip: ok/);
  const everything = await tab.download(AT.everything);
  await tab.page.goto("about:blank");

  const stranger = await Tab.fresh();
  await stranger.load();
  await stranger.drop(everything);
  await stranger.isTold(/The backup is in/);
  const files = await stranger.files("levels");
  assert.ok(files.length > 1, "it includes a rule file");
  await stranger.drop(level);
  await stranger.until((status) => status.mode === "playing");
  assert.deepEqual(await stranger.files("levels"), files);
  await stranger.close();
});

inATab("a page that is kept from before an upload loads the new one", async (tab) => {
  const page = await readFile(builtFile("index.html"), "utf8");
  const [, hash] = page.match(/src="(\w+)-page\.js"/) ?? [];
  assert.deepEqual((await readdir(builtFile(""))).filter((name) => !/^[0-9a-f]{12}-|^LICENSE|^manual$/.test(name)), ["index.html"]);
  uploads.set("index.html", '<link rel="icon" href="data:,"><p id="game">The next build</p>');
  await tab.page.route(address, (route) => route.fulfill({ contentType: "text/html", body: page }), { times: 1 });
  await tab.page.goto(address).catch(() => {});
  await tab.page.getByText("The next build").waitFor().finally(() => uploads.clear());
  assert.equal(hash.length, 12);
});

inATab("a desktop save is dropped in, played on, and taken out", async (tab) => {
  const brought = join(scratch, "brought.save");
  const saved = desktop("run", "fords", "--seconds", "30", "--save", brought);
  await tab.load();
  await tab.drop(brought);
  assert.ok((await tab.until((status) => status.mode === "playing")).paused);
  await tab.press("Space");
  await tab.until((status) => status.game.ticks > saved.ticks + 60);
  const { game } = await tab.press("Space", "Control+s");
  assert.equal(game.hash, hashOnTheDesktop("fords", game));

  await tab.click(AT.menu);
  await tab.click(AT.storedGames);
  await tab.click(AT.moreOfAGame);
  const taken = await tab.download(AT.downloadOfAGame);
  const later = { ticks: game.ticks + 90 };
  assert.equal(hashOnTheDesktop(taken, later), hashOnTheDesktop("fords", later));
});

inATab("the playground takes what is typed", async (tab) => {
  await tab.load();
  await tab.click(AT.playground);
  await tab.click(AT.text);
  await tab.press("Control+End", "ArrowUp", "Home");
  await tab.page.keyboard.type('win: [Stock("golf", 1)],');
  await tab.settle();
  await tab.page.waitForTimeout(1000);
  await tab.settle();
  await tab.screenshot("mistake");
  assert.equal((await tab.settle()).game.outcome, "undecided");
  for (const key of [...Array(7).fill("ArrowLeft"), "Backspace", "d"]) await tab.page.keyboard.press(key);
  await tab.until((status) => status.game.outcome === "won");
});

inATab("a hidden tab pauses, on a dense screen", async (tab) => {
  await startTheDemo(tab);
  await tab.press("Space");
  // Headless Chromium never hides a tab.
  await tab.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await tab.until((status) => status.paused);
  assert.equal(await tab.page.locator("#game").evaluate((canvas) => Object(canvas).width), 2 * 640);
}, { deviceScaleFactor: 2, viewport: { width: 640, height: 360 } });

inATab("forbidden storage is told of, with a download", async (tab) => {
  await tab.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await startTheDemo(tab);
  await tab.press("Control+s");
  assert.doesNotMatch((await tab.isTold(/has not stored/)).notices.join(), /Saved/);
  const button = tab.page.getByRole("button", { name: "Download everything" });
  const [download] = await Promise.all([tab.page.waitForEvent("download"), button.click()]);
  assert.match(download.suggestedFilename(), /\.zip$/);
});

inATab("without WebGL it says so", async (tab) => {
  await tab.page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
  await tab.page.goto(address);
  await tab.page.getByText("Ironwill needs WebGL 2").waitFor();
});
