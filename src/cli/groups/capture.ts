import { type Command, Option } from "commander";
import { addCommand, positiveInteger } from "../command.js";

export function addCaptureCommands(program: Command): void {
  addCommand(
    program,
    "capture <file>",
    "log a transcript, by path or session id, and distil it into notes",
    () => import("../commands/capture.js"),
  )
    .option("--dry-run", "say what would happen and why, and change nothing")
    .option("--show-prompt", "print exactly what would be sent to the model (implies --dry-run)")
    .option("--redo", "distil it again, though it was captured before")
    .option("--force", "distil it, though it is not substantial");
  addCommand(program, "save", "save the drafts on standard input as notes", () => import("../commands/save.js"))
    .option("--session <id>", "the session that they come from (default: the one this runs in)")
    .option("--project <name>", "the project that they belong to (default: the current folder's)")
    .option("--global", "they apply to every project")
    .addOption(
      new Option("--open-work", "the one draft is what is left to do on this branch; none closes it").conflicts([
        "project",
        "global",
      ]),
    )
    .addHelpText(
      "after",
      `\nExample:\n  echo '{"notes": [{"title": "Deploy on Tuesdays", "body": "Support is fully staffed then."}]}' | memento save`,
    );
  addCommand(program, "import", "bring in past sessions, oldest first", () => import("../commands/import.js"))
    .option("--days <n>", "how far back", positiveInteger, 30)
    .option("--project <name>", "only this project, by name or folder")
    .addOption(
      new Option("--from <agent>", "whose history, or Claude Code's own memory files")
        .choices(["claude", "codex", "gemini", "auto-memory"])
        .default("claude"),
    )
    .option("--dry-run", "show the count and the estimated cost, and stop")
    .option("-y, --yes", "do not ask before spending");
  addCommand(program, "work", "do the jobs that are due, in the foreground", () => import("../commands/work.js"))
    .option("--retry", "first make deferred and failed jobs due")
    .option("--discard", "first drop the failed jobs")
    .option("--reroute", "send the jobs that wait for another login or provider through this shell's");
  addCommand(program, "pause", "stop capture and recall until resumed", () => import("../commands/pause.js"));
  addCommand(program, "resume", "start capture and recall again", () => import("../commands/resume.js"));
}
