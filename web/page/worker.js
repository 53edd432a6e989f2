// Runs the program for one job. It finds the job where it would find a page.

onmessage = async ({ data: { program, job } }) => {
  /** @param {string} news */
  const notify = (news) => postMessage(news);
  Object.assign(globalThis, { ironwill: { job: () => job, notify } });
  try {
    const { default: run } = await import(new URL("ironwill.js", import.meta.url).href);
    await run({ module_or_path: program });
  } catch (error) {
    notify(String(error));
  }
};
