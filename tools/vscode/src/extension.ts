import { workspace } from "vscode";
import type { ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("clcheck");
  client = new LanguageClient(
    "clcheck",
    {
      command: settings.get<string>("path", "clcheck"),
      args: ["lsp", ...settings.get<string[]>("arguments", [])],
    },
    { documentSelector: [{ language: "opencl" }] },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    workspace.onDidChangeConfiguration(async (change): Promise<void> => {
      if (change.affectsConfiguration("clcheck")) {
        await deactivate();
        await start();
      }
    }),
  );
  await start();
}
