import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDemoVault, sampleSession, scratchContext } from "../../setup/demo.js";
import { captureNow } from "../../worker/capture-now.js";
import type { Invocation } from "../command.js";

export default async function demo({ context, options, output }: Invocation<{ keep?: boolean }>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "memento-demo-"));
  try {
    const scratch = scratchContext(folder, context.env);
    const report = await captureNow(scratch, sampleSession(), { onWait: () => {} });
    if (report.problem) return output.fail(report.problem);
    const { log, line, notes, commit } = await readDemoVault(scratch, report.notes);
    const section = (title: string, text: string): string[] => [
      "",
      output.style("bold", `── ${title}`),
      text.trimEnd(),
    ];
    output.result({ vault: options.keep ? scratch.vault : null, line, notes, commit }, () => [
      "Demo: a sample session, captured into a scratch vault by the offline back end.",
      `It is substantial: ${report.reasons.join("; ")}.`,
      ...section(log, line),
      ...notes.flatMap(({ path, text }) => section(path, text)),
      ...section("the commit", commit),
      "",
      "Offline notes are sentences lifted word for word. With `claude`, a model writes fuller ones.",
      options.keep
        ? `Open ${scratch.vault} in Obsidian to look around.`
        : "Your own vault was not touched. --keep keeps the scratch one.",
    ]);
  } finally {
    if (!options.keep) rmSync(folder, { recursive: true, force: true });
  }
}
