// Files that come in by a drop or the picker, and files that go out as downloads.

const ARRIVALS_FOLDER = "arrivals";
/** A folder that is dropped can hold much that is not the game's. */
const GAME_FILES = /\.(ron|map|save|replay)$/i;

/**
 * @param {string} name
 * @param {Uint8Array} bytes are a view of the program's memory, so they are copied.
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * The game's files in a folder, and in those below it, each with its path.
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    if (!GAME_FILES.test(entry.name)) return [];
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return found;
    found.push(...(await Promise.all(more.map(filesIn))).flat());
  }
}

export class Arrivals {
  #files;
  /** @type {string[]} */
  #waiting = [];
  #batches = 0;
  #picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });

  /** @param {import("./files.js").Files} files */
  constructor(files) {
    this.#files = files;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
      const folderOrFile = (/** @type {DataTransferItem} */ item) => {
        const entry = item.webkitGetAsEntry();
        return entry?.isDirectory ? entry : item.getAsFile();
      };
      this.#receive(items.map(folderOrFile).filter((item) => item !== null));
    });
    this.#picker.onchange = () => {
      this.#receive([...(this.#picker.files ?? [])]);
      this.#picker.value = "";
    };
  }

  pick() {
    this.#picker.click();
  }

  /**
   * What cannot be read arrives empty, so that the player is told.
   * @param {(File | FileSystemEntry)[]} items
   */
  async #receive(items) {
    const folder = `${ARRIVALS_FOLDER}/${++this.#batches}/`;
    for (const item of items) {
      /** @type {[string, Blob][]} */
      const found = item instanceof File ? [[item.name, item]] : await filesIn(item).catch(() => []);
      if (found.length === 0) found.push([item.name, new Blob()]);
      for (const [path, file] of found) {
        this.#files.write(folder + path, new Uint8Array(await file.arrayBuffer().catch(() => new ArrayBuffer(0))));
      }
    }
    this.#waiting.push(...items.map((item) => folder + item.name));
  }

  /** The paths of the files and folders that have come together. They can be read until the end of the frame. */
  take() {
    const paths = this.#waiting.splice(0);
    queueMicrotask(() => paths.flatMap((path) => [path, ...this.#files.pathsIn(path)]).forEach((path) => this.#files.remove(path)));
    return paths;
  }
}
