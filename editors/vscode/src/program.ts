// Finds out whether a program can serve, before the client tries it and fails less clearly.

import { execFile, type ExecFileException } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";

/** Where the program runs. In the workspace, a relative path or Windows' search could pick one of its files. */
export const FOLDER = homedir();

const PATIENCE_MS = 20_000;
const FIX =
  'Run "cargo install --locked --path ." in a checkout of Ironwill, or give the full path of the program in the setting ironwill.path.';

export function expandHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}

/** What is wrong with `program` and how to mend it, or nothing if it has a language server. */
export async function whyUnusable(program: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(program, ["lsp", "--help"], { cwd: FOLDER, timeout: PATIENCE_MS });
    return undefined;
  } catch (error) {
    return `The program "${program}" ${describe(error as ExecFileException)}. ${FIX}`;
  }
}

function describe(error: ExecFileException): string {
  if (error.code === "ENOENT") return "was not found";
  if (error.killed) return "does not answer";
  if (typeof error.code === "number") return 'cannot run the command "lsp"; it may be too old';
  return `cannot be started (${error.code ?? error.signal})`;
}
