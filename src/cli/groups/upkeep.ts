import { type Command, Option } from "commander";
import { addCommand, examples, positiveInteger } from "../command.js";

export function addUpkeepCommands(program: Command): void {
  addCommand(
    program,
    "review [note]",
    "go through new, doubtful and conflicting notes",
    () => import("../commands/review.js"),
  )
    .option("--project <name>", "only this project's notes")
    .option("--list", "list them, and ask nothing")
    .option("--all", "also the imported notes that are only new")
    .addOption(new Option("--keep", "keep the named note").conflicts(["archive", "keepNew", "list"]))
    .addOption(new Option("--archive", "archive the named note").conflicts(["keepNew", "list"]))
    .addOption(
      new Option("--keep-new", "keep every note that is new, and neither doubtful nor conflicting").conflicts("list"),
    )
    .addHelpText("after", examples("review", "review deploy-on-tuesdays --keep"));
  addCommand(
    program,
    "feedback <note> <verdict> [reason...]",
    "say that a recalled note was wrong, noise or helpful",
    () => import("../commands/feedback.js"),
  )
    .option("--reason <text>", "say why, as the words after the verdict do")
    .addHelpText("after", examples('feedback deploy-on-tuesdays wrong "we deploy daily now"', "feedback k3x9a noise"));
  addCommand(
    program,
    "verify",
    "check notes against the code that they describe",
    () => import("../commands/verify.js"),
  )
    .option("--project [name]", "only this project, by name or folder (default: the current folder's)")
    .option("--dry-run", "say what is doubtful, and change nothing")
    .addHelpText("after", examples("verify", "verify --project", "verify --project shop-api --dry-run"));
  addCommand(
    program,
    "defrag [notes...]",
    "list stale notes, and archive them once you agree",
    () => import("../commands/defrag.js"),
  )
    .option("--yes", "archive without asking")
    .option("--dry-run", "only list them")
    .option("--explain", "also list the stale notes that are protected, and by what")
    .addHelpText("after", examples("defrag", "defrag --yes", "defrag round-totals-once --yes"));
  addCommand(program, "inception", "find patterns across notes", () => import("../commands/inception.js"))
    .option("--dry-run", "show the clusters, and call no model")
    .option("--show-prompt", "print what the model would be sent, and call none")
    .option("--limit <n>", "ask about this many clusters, instead of inception_max_clusters", positiveInteger)
    .option("--redo", "ask again where the model saw no pattern, or its pattern was deleted")
    .option("--reroute", "send every cluster through this shell's login and provider, whichever its sessions used")
    .addHelpText("after", examples("inception --dry-run", "inception --limit 3"));
  addCommand(
    program,
    "forget [note]",
    "remove a note, a session or a project for good",
    () => import("../commands/forget.js"),
  )
    .option("--session <id>", "forget all that came from this session")
    .option("--project <name>", "forget all that is known of this project")
    .option("--dry-run", "show what would go, and change nothing")
    .option("-y, --yes", "do not ask")
    .addHelpText(
      "after",
      examples("forget deploy-on-tuesdays", "forget --session 2b106eb1 --dry-run", "forget --project shop-api --yes"),
    );
  addCommand(program, "reindex", "build the search index again from the files", () => import("../commands/reindex.js"));
}
