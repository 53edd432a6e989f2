// The files in IndexedDB, which all tabs share. A change goes through only if the file is as its tab last saw it.
//
// That takes a read, which a closing tab does not live to see. So a change is first put down as it is, under a key of
// its own, and is settled in a second step: by its own tab, or else by the next that opens or writes.

const STORE = "files";
const UNSETTLED = "unsettled/";
const CONFLICTS = "ironwill/conflicts/";
/** Only the settings are merged with what they were, so of a large file the version is enough. */
const MOST_MERGED_BYTES = 16_384;

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, written: number, version?: string }} Entry */
/** @typedef {{ path: string, base?: Entry, entry?: Entry }} Change One without an `entry` removes the file. */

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

/** @param {IDBTransaction} transaction */
function endOf(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {Entry | undefined} entry One that the release of format 2 wrote has only its time. */
const versionOf = (entry) => entry?.version ?? entry?.written;

const TAB = Math.random().toString(36).slice(2);
let lastStamp = 0;

/** A name that nothing else has, in any tab. Those of one tab sort in the order in which they were made. */
function stamp() {
  lastStamp = Math.max(lastStamp + 1, Date.now() * 1000);
  return `${lastStamp}-${TAB}`;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Entry}
 */
export const entryOf = (bytes) => ({ bytes, written: Date.now(), version: stamp() });

export class Database {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  static async open() {
    const opening = indexedDB.open("ironwill", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    return new Database(await answerTo(opening));
  }

  /** @param {IDBTransactionMode} mode */
  #store(mode) {
    return this.#database.transaction(STORE, mode).objectStore(STORE);
  }

  /**
   * @param {string} folder
   * @returns {Promise<Map<string, Entry>>}
   */
  async readAll(folder) {
    const store = this.#store("readonly");
    const range = startingWith(folder);
    const [paths, entries] = await Promise.all([answerTo(store.getAllKeys(range)), answerTo(store.getAll(range))]);
    return new Map(paths.map((path, position) => [String(path), entries[position]]));
  }

  /**
   * @param {string[]} paths
   * @returns {Promise<(Entry | undefined)[]>}
   */
  read(paths) {
    const store = this.#store("readonly");
    return Promise.all(paths.map((path) => answerTo(store.get(path))));
  }

  /**
   * The changes are stored together, or not at all.
   * @param {Change[]} changes
   */
  async putDown(changes) {
    const store = this.#store("readwrite");
    const lean = (/** @type {Entry} */ base) => (base.bytes.length > MOST_MERGED_BYTES ? { ...base, bytes: new Uint8Array() } : base);
    store.put(changes.map((change) => ({ ...change, base: change.base && lean(change.base) })), UNSETTLED + stamp());
    store.transaction.commit();
    await endOf(store.transaction);
  }

  /** Makes the changes that have been put down. Returns the paths that it has looked at, and those that it has refused. */
  async settle() {
    const store = this.#store("readwrite");
    /** @type {{ paths: string[], refused: string[] }} */
    const result = { paths: [], refused: [] };
    const work = async () => {
      /** @type {Change[][]} */
      const batches = await answerTo(store.getAll(startingWith(UNSETTLED)));
      store.delete(startingWith(UNSETTLED));
      for (const change of batches.flat()) {
        const { path, base, entry } = change;
        result.paths.push(path);
        if (versionOf(await answerTo(store.get(path))) !== versionOf(base)) {
          if (entry) result.refused.push(path);
          result.paths.push(...keepRefused(store, change));
        } else if (entry) {
          store.put(entry, path);
        } else {
          store.delete(path);
        }
      }
    };
    await Promise.all([work(), endOf(store.transaction)]);
    return result;
  }
}

/**
 * Leaves a write that came second for the program, which merges it or makes it a copy. Returns the paths of its files.
 * @param {IDBObjectStore} store
 * @param {Change} change
 */
function keepRefused(store, { path, base, entry }) {
  if (!entry) return [];
  const folder = `${CONFLICTS}${stamp()}/`;
  const files = { path: entryOf(new TextEncoder().encode(path)), refused: entry, ...(base && { base }) };
  return Object.entries(files).map(([name, file]) => {
    store.put(file, folder + name);
    return folder + name;
  });
}
