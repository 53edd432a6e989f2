// Prints what the example `hashes` prints, from its WebAssembly: node web/test/hashes.js hashes.wasm

import { readFile } from "node:fs/promises";

const program = await WebAssembly.compile(await readFile(process.argv[2]));

// Bevy links some of a browser in, but the simulation must call none of it.
/** @type {Record<string, Record<string, () => never>>} */
const imports = {};
for (const { module, name } of WebAssembly.Module.imports(program)) {
  (imports[module] ??= {})[name] = () => {
    throw new Error(`the simulation called ${name}`);
  };
}

const { exports } = await WebAssembly.instantiate(program, imports);
const hashOfGame = /** @type {(position: number) => bigint} */ (exports.hash_of_game);
for (let position = 0, hash; (hash = hashOfGame(position)); position++) {
  console.log(BigInt.asUintN(64, hash).toString(16).padStart(16, "0"));
}
