// Keeps one `ironwill lsp` running for the RON files of a window.

import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { expandHome, FOLDER, whyUnusable } from "./program";

const SETTING = "ironwill.path";

/** The running client, once every start and stop so far has ended. Each waits for the last, so no two overlap. */
let running: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Ironwill", { log: true });
  const files = workspace.createFileSystemWatcher("**/*.ron");

  async function start(): Promise<LanguageClient | undefined> {
    const command = expandHome(workspace.getConfiguration().get<string>(SETTING)?.trim() || "ironwill");
    const problem = await whyUnusable(command);
    if (problem) {
      void offerFixes(problem, log);
      return undefined;
    }
    const client = new LanguageClient(
      "ironwill",
      "Ironwill",
      { command, args: ["lsp"], options: { cwd: FOLDER } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "ron" })),
        synchronize: { fileEvents: files },
        outputChannel: log,
      },
    );
    // A client that fails to start tells the user itself.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }

  function restart(): void {
    running = running.then(stop).then(start);
  }

  context.subscriptions.push(
    log,
    files,
    commands.registerCommand("ironwill.restart", restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return running.then(stop);
}

async function stop(client: LanguageClient | undefined): Promise<void> {
  // A server that has crashed or hangs must not keep the next from starting.
  await client?.dispose().catch(() => undefined);
}

async function offerFixes(problem: string, log: LogOutputChannel): Promise<void> {
  log.error(problem);
  const [openSetting, tryAgain] = ["Open the Setting", "Try Again"];
  const choice = await window.showErrorMessage(problem, openSetting, tryAgain);
  if (choice === openSetting) await commands.executeCommand("workbench.action.openSettings", SETTING);
  if (choice === tryAgain) await commands.executeCommand("ironwill.restart");
}
