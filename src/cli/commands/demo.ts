import type { Invocation } from "../command.js";
import { runDemo } from "../run-demo.js";

export default async function demo({ context, options, output }: Invocation<{ keep?: boolean }>): Promise<void> {
  const { vault, reasons, log, line, notes, commit } = await runDemo(context.env, options.keep);
  const section = (title: string, text: string): string[] => ["", output.style("bold", `── ${title}`), text.trimEnd()];
  output.result({ vault: options.keep ? vault : null, line, notes, commit }, () => [
    "Demo: a sample session, captured into a scratch vault by the offline back end.",
    `It is substantial: ${reasons.join("; ")}.`,
    ...section(log, line),
    ...notes.flatMap(({ path, text }) => section(path, text)),
    ...section("the commit", commit),
    "",
    "Offline notes are sentences lifted word for word. With `claude`, a model writes fuller ones.",
    options.keep
      ? `Open ${vault} in Obsidian to look around.`
      : "Your own vault was not touched. --keep keeps the scratch one.",
  ]);
}
