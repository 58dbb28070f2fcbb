import type { Command } from "commander";
import { addCommand, examples } from "../command.js";

export function addShareCommands(program: Command): void {
  addCommand(program, "sync", "commit your edits, merge the remote's and push", () => import("../commands/sync.js"))
    .option("--remote <url>", "the git repository to sync with, from now on")
    .option("-y, --yes", "pass on a mass deletion, and ask nothing")
    .addHelpText("after", examples("sync --remote git@example.com:me/memento.git", "sync", "sync --dir ~/team-notes"));
  addCommand(
    program,
    "promote <note>",
    "copy a note into a team's vault, and sync that",
    () => import("../commands/promote.js"),
  )
    .requiredOption("--to <name>", "the vault's name in extra_vaults")
    .option("--with-evidence", "share the quoted conversation too")
    .option("--dry-run", "print the copy, and change nothing")
    .addHelpText(
      "after",
      examples("promote deploy-on-tuesdays --to team --dry-run", "promote deploy-on-tuesdays --to team"),
    );
}
