// The program's files. It reads and writes them in memory, and those in its own folder go on to IndexedDB.

const KEPT_FOLDER = "ironwill/";
const ARRIVALS_FOLDER = "arrivals/";
const STORE = "files";

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, written: number }} Entry */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Files {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {string[]} */
  #arrivals = [];
  /** Other tabs hear of each file, so that they do not take its name for one of their own. */
  #tabs = new BroadcastChannel("ironwill files");
  #warn;
  /**
   * The paths of those that the browser would not keep.
   * @type {Set<string>}
   */
  unkept = new Set();

  /** @param {(files: Files, why: string) => void} warn is called when `unkept` changes. */
  constructor(warn) {
    this.#warn = warn;
    this.#tabs.onmessage = ({ data: [path, entry] }) => this.#entries.set(path, entry);
  }

  /** @param {(files: Files, why: string) => void} warn */
  static async open(warn) {
    const files = new Files(warn);
    // If it is forbidden, that is said when there is something to lose.
    await files.#load().catch(() => {});
    return files;
  }

  async #load() {
    const opening = indexedDB.open("ironwill", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await answerTo(opening);
    const store = database.transaction(STORE).objectStore(STORE);
    const [paths, entries] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
    paths.forEach((path, position) => this.#entries.set(String(path), entries[position]));
    // Only now, since what could not be read must not be written over.
    this.#database = database;
  }

  /** @param {string} path */
  read(path) {
    return this.#entries.get(path)?.bytes;
  }

  paths() {
    return [...this.#entries.keys()];
  }

  /** @param {string} path */
  age(path) {
    const entry = this.#entries.get(path);
    return entry && (Date.now() - entry.written) / 1000;
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes are a view of the program's memory, so they are copied.
   */
  write(path, bytes) {
    const entry = { bytes: bytes.slice(), written: Date.now() };
    this.#entries.set(path, entry);
    if (!path.startsWith(KEPT_FOLDER)) return;
    this.#tabs.postMessage([path, entry]);
    this.#keep(path, entry).then(
      () => this.unkept.delete(path) && this.#warn(this, "This browser would not keep these files"),
      (error) => {
        if (this.unkept.has(path)) return;
        this.unkept.add(path);
        const isFull = error?.name === "QuotaExceededError";
        this.#warn(this, isFull ? "This browser's storage is full" : "This browser does not let the page keep files");
      },
    );
  }

  /**
   * @param {string} path
   * @param {Entry} entry
   */
  #keep(path, entry) {
    return new Promise((resolve, reject) => {
      if (!this.#database) throw new Error("there is no database");
      const transaction = this.#database.transaction(STORE, "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      transaction.objectStore(STORE).put(entry, path);
      transaction.commit();
    });
  }

  /** @param {string} path */
  download(path) {
    const bytes = this.read(path);
    if (!bytes) return;
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * Takes files that were dropped or picked together. One that cannot be read, such as a folder, arrives empty.
   * @param {File[]} files
   */
  async receive(files) {
    const contents = await Promise.all(files.map((file) => file.arrayBuffer().catch(() => new ArrayBuffer(0))));
    files.forEach((file, position) => {
      this.write(ARRIVALS_FOLDER + file.name, new Uint8Array(contents[position]));
      this.#arrivals.push(ARRIVALS_FOLDER + file.name);
    });
  }

  takeArrivals() {
    return this.#arrivals.splice(0);
  }
}
