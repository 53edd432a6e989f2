// The page's own time in a frame, with the debugger open and while the playground is typed in.
// It takes the settings that scripts/web_test.sh gives to the tests.

import { Tab, close } from "./tab.js";

const FRAMES = 20;
/** @type {Record<string, [number, number]>} */
const AT = { playground: [150, 380], text: [300, 400] };

/**
 * Prints the milliseconds of script in a frame, while `act` is done again and again.
 * @param {Tab} tab
 * @param {string} name
 * @param {() => Promise<unknown>} act
 */
async function time(tab, name, act = () => tab.page.waitForTimeout(200)) {
  const tools = await tab.page.context().newCDPSession(tab.page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async () => (await tools.send("Performance.getMetrics")).metrics.find((metric) => metric.name === "ScriptDuration")?.value ?? 0;
  const first = { frame: (await tab.settle()).frame, seconds: await seconds() };
  let frames = 0;
  while (frames < FRAMES) {
    await act();
    frames = (await tab.status()).frame - first.frame;
  }
  console.log(`${name}: ${((((await seconds()) - first.seconds) * 1000) / frames).toFixed(1)} ms`);
  await tools.detach();
}

const tab = await Tab.fresh();
await tab.load();
await tab.press("Enter", "Enter");
await time(tab, "The demo");
await tab.press("F1", "F9");
await time(tab, "With the mind panel and the timeline");
await tab.close();

const playground = await Tab.fresh();
await playground.load();
await playground.click(AT.playground);
await playground.click(AT.text);
await playground.press("Control+End");
await time(playground, "The playground");
await time(playground, "With a keystroke in every frame", async () => {
  const { frame } = await playground.status();
  await playground.page.keyboard.press("Space");
  await playground.until((status) => status.frame > frame);
});
await close();
