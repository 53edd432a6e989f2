// Writes the extension as one script, and in one file the licences of all that the script holds.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

/**
 * @param {string} name
 * @param {string} folder
 */
function licences(name, folder) {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  if (files.length === 0) throw new Error(`${folder} has no licence file`);
  return files.map((file) => `== ${name}: ${file}\n\n${readFileSync(join(folder, file), "utf8")}`);
}

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
);
const theirs = [...packages].sort().flatMap((folder) => licences(folder.replace(/.*node_modules\//, ""), folder));
writeFileSync("LICENSE.txt", [...licences("Ironwill, under either licence", "../.."), ...theirs].join("\n"));
