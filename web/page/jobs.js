// Jobs that would hold up the frame. Each gets a worker, which runs a second copy of the program.

export class Jobs {
  /** @type {Map<number, { worker: Worker, news: string[] }>} */
  #running = new Map();
  #started = 0;
  #program;

  /** @param {WebAssembly.Module} program */
  constructor(program) {
    this.#program = program;
  }

  /** @param {string} job */
  start(job) {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    /** @type {string[]} */
    const news = [];
    worker.onmessage = ({ data }) => news.push(data);
    worker.onerror = () => news.push("the page could not start a worker; load it again");
    worker.postMessage({ program: this.#program, job });
    this.#running.set(++this.#started, { worker, news });
    return this.#started;
  }

  /** @param {number} number */
  takeNews(number) {
    return this.#running.get(number)?.news.splice(0) ?? [];
  }

  /** @param {number} number */
  stop(number) {
    this.#running.get(number)?.worker.terminate();
    this.#running.delete(number);
  }
}
