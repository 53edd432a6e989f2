// The program's files. It reads and writes them in memory, and those in its own folder go on to the database.

import { Database, entryOf } from "./database.js";

const KEPT_FOLDER = "ironwill/";
const RETRY_MS = 5000;

/** @typedef {import("./database.js").Entry} Entry */
/** @typedef {import("./database.js").Change} Change */

export class Files {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Database | undefined} */
  #database;
  /**
   * The changes that the database does not have yet, by their paths.
   * @type {Map<string, Change>}
   */
  #unsent = new Map();
  /**
   * Those of their paths that have been changed since the last sending.
   * @type {Set<string>}
   */
  #fresh = new Set();
  /**
   * The paths of each batch of changes that is on its way.
   * @type {Set<Set<string>>}
   */
  #underWay = new Set();
  /** Other tabs hear which files have changed. */
  #tabs = new BroadcastChannel("ironwill changes");
  /**
   * Paths that are to be read again, as soon as this tab has no change to them under way.
   * @type {Set<string>}
   */
  #stale = new Set();
  #warn;
  #isFailing = false;
  #hasLostARace = false;
  #hasNews = true;
  #hasAskedToPersist = false;
  #retry = 0;
  isPersistent = false;

  /** @param {(why?: string) => void} warn is told why files are not being kept, and then that they are again. */
  constructor(warn) {
    this.#warn = warn;
    this.#tabs.onmessage = ({ data }) => this.#readAgain(data).catch(() => {});
  }

  /** @param {(why?: string) => void} warn */
  static async open(warn) {
    const files = new Files(warn);
    // If it is forbidden, that is said when there is something to lose.
    await files.#load().catch(() => {});
    return files;
  }

  async #load() {
    const database = await Database.open();
    // A full storage must not keep the player from what is in it.
    await database.settle().then(({ paths }) => this.#tabs.postMessage(paths), () => {});
    this.#entries = await database.readAll(KEPT_FOLDER);
    this.#database = database;
    await this.#readAgain([]);
    this.isPersistent = (await navigator.storage?.persisted?.()) ?? false;
  }

  /** @param {string[]} paths */
  async #readAgain(paths) {
    paths.forEach((path) => this.#stale.add(path));
    const isIdle = (/** @type {string} */ path) => !this.#unsent.has(path) && ![...this.#underWay].some((batch) => batch.has(path));
    const due = [...this.#stale].filter(isIdle);
    if (!this.#database || due.length === 0) return;
    const before = due.map((path) => this.#entries.get(path));
    due.forEach((path) => this.#stale.delete(path));
    const stored = await this.#database.read(due);
    due.forEach((path, position) => {
      const entry = stored[position];
      const own = this.#entries.get(path);
      if (!isIdle(path) || own !== before[position]) return void this.#stale.add(path);
      if (entry?.version === own?.version && entry?.written === own?.written) return;
      this.#set(path, entry);
      this.#hasNews = true;
    });
  }

  /**
   * @param {string} path
   * @param {Entry | undefined} entry
   */
  #set(path, entry) {
    if (entry) this.#entries.set(path, entry);
    else this.#entries.delete(path);
  }

  /** @param {string} path */
  read(path) {
    return this.#entries.get(path)?.bytes;
  }

  /** @param {string} folder */
  pathsIn(folder) {
    return [...this.#entries.keys()].filter((path) => path.startsWith(`${folder}/`));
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
    this.#change(path, entryOf(bytes.slice()));
  }

  /** @param {string} path */
  remove(path) {
    const isThere = this.#entries.has(path);
    if (isThere) this.#change(path, undefined);
    return isThere;
  }

  /**
   * @param {string} path
   * @param {Entry | undefined} entry
   */
  #change(path, entry) {
    const { base } = this.#unsent.get(path) ?? { base: this.#entries.get(path) };
    this.#set(path, entry);
    if (!path.startsWith(KEPT_FOLDER)) return;
    this.#unsent.set(path, { path, base, entry });
    // All that one frame writes goes together, so a file never goes without its copy in the bin.
    if (this.#fresh.size === 0) queueMicrotask(() => this.send());
    this.#fresh.add(path);
  }

  /** Hands the database the changes that it does not have. That much is done by the time that this returns. */
  send() {
    if (this.#unsent.size === 0) return;
    // Removals that come by themselves make room for what a full storage has refused, so they go ahead of it.
    const fresh = [...this.#unsent.values()].filter(({ path }) => this.#fresh.has(path));
    const changes = fresh.length > 0 && fresh.every(({ entry }) => !entry) ? fresh : [...this.#unsent.values()];
    const batch = new Set(changes.map(({ path }) => path));
    batch.forEach((path) => this.#unsent.delete(path));
    this.#fresh.clear();
    this.#underWay.add(batch);
    this.#store(changes)
      .then(() => (this.#unsent.size > 0 ? this.send() : this.#noteTrouble(undefined)), (error) => this.#noteTrouble(error ?? new Error()))
      .then(() => {
        this.#underWay.delete(batch);
        return this.#readAgain([]);
      })
      .catch(() => {});
  }

  /** @param {Change[]} changes */
  async #store(changes) {
    let isPutDown = false;
    try {
      if (!this.#database) throw new Error("there is no database");
      await this.#database.putDown(changes);
      isPutDown = true;
      const { paths, refused } = await this.#database.settle();
      this.#hasLostARace ||= changes.some(({ path }) => refused.includes(path));
      this.#tabs.postMessage(paths);
      paths.forEach((path) => this.#stale.add(path));
    } catch (error) {
      if (!isPutDown) changes.forEach((change) => this.#unsent.set(change.path, { ...change, entry: this.#entries.get(change.path) }));
      throw error;
    }
    this.#askToPersist();
  }

  /** @param {Error | undefined} error */
  #noteTrouble(error) {
    clearTimeout(this.#retry);
    if (error) this.#retry = window.setTimeout(() => this.send(), RETRY_MS);
    if (this.#isFailing === Boolean(error)) return;
    this.#isFailing = Boolean(error);
    const isFull = error?.name === "QuotaExceededError";
    this.#warn(error && (isFull ? "This browser's storage is full" : "This browser does not let the page keep files"));
  }

  /** Only once there is something to keep, since some browsers ask the player. */
  #askToPersist() {
    if (this.isPersistent || this.#hasAskedToPersist) return;
    this.#hasAskedToPersist = true;
    navigator.storage?.persist?.().then((isGranted) => (this.isPersistent = isGranted), () => {});
  }

  takeWriteResult() {
    if (this.#underWay.size > 0 || (this.#unsent.size > 0 && !this.#isFailing)) return undefined;
    const isStored = !this.#isFailing && !this.#hasLostARace;
    this.#hasLostARace = false;
    return isStored;
  }

  hasNewsFromOtherTabs() {
    const hasNews = this.#hasNews;
    this.#hasNews = false;
    return hasNews;
  }
}
