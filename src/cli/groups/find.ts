import type { Command } from "commander";
import { addCommand, examples, positiveInteger, repeated, wholeNumber } from "../command.js";

function addFilters(command: Command): Command {
  return command
    .option("--tag <tag>", "only with this tag; repeat it to ask for several", repeated)
    .option("--folder <folder>", "only in this folder of the vault, or below it")
    .option("--archived", "only the notes in the archive")
    .option("--type <type>", "only of this type, such as decision or bugfix")
    .option("--project <name>", "only of this project; . is the current folder's")
    .option("--source <source>", "only from this source, such as session, manual or mcp")
    .option("--since <when>", "only dated since then: 2026-01-31, 7d, 12h, yesterday, monday");
}

export function addFindCommands(program: Command): void {
  addFilters(
    addCommand(program, "search [query...]", "find notes by their words", ({ sessions }) =>
      sessions ? import("../commands/search-sessions.js") : import("../commands/search.js"),
    ),
  )
    .option("--limit <n>", "the most results", positiveInteger, 10)
    .option("--sessions", "search what was said in past sessions instead")
    .option("--context <turns>", "with --sessions, how many turns to show on each side (default: 1)", wholeNumber)
    .option("--lexical", "go by words alone, even with semantic search on")
    .option("--batch", 'answer each {"query"} line of standard input with a JSON line')
    .addHelpText("after", examples('search "connection pool" --type bugfix', "search cents --project shop-api --json"));
  addCommand(program, "recall [prompt...]", "show what a prompt would be given", () => import("../commands/recall.js"))
    .option("--explain", "say why, with the notes that were considered")
    .option("--lexical", "go by words alone, even with semantic search on")
    .option("--batch", 'answer each {"prompt"} line of standard input with a JSON line');
  addFilters(addCommand(program, "ls", "list notes, newest first", () => import("../commands/ls.js")))
    .option("--notes", "notes alone: no daily logs, project pages, standing files or archive")
    .option("--limit <n>", "the most notes", positiveInteger)
    .addHelpText("after", examples("ls --notes --since 7d", "ls --project . --type decision"));
  addCommand(
    program,
    "cat <note>",
    "print a note by its name or title, or the log of today or yesterday",
    () => import("../commands/cat.js"),
  ).addHelpText("after", examples("cat deploy-on-tuesdays", "cat yesterday", 'cat "Deploy on Tuesdays" --json'));
  addCommand(
    program,
    "why <note>",
    "show the conversation behind a note, or what a session did",
    () => import("../commands/why.js"),
  ).addHelpText("after", examples("why deploy-on-tuesdays", "why 2b106eb1"));
  addCommand(program, "timeline", "show what you did, by day and project", () => import("../commands/timeline.js"))
    .option("--since <when>", "from then on: 2026-01-31, 7d, 12h, yesterday, monday", "7d")
    .option("--until <when>", "up to and including that day")
    .option("--project <name>", "only this project; . is the current folder's")
    .addHelpText("after", examples("timeline --since yesterday", "timeline --project . --since 30d"));
  addCommand(
    program,
    "open [note]",
    "open the vault or a note in Obsidian",
    () => import("../commands/open.js"),
  ).addHelpText("after", examples("open", "open deploy-on-tuesdays"));
  addCommand(program, "log", "show what recall injected, and when it kept silent", () => import("../commands/log.js"))
    .option("--limit <n>", "how many of the newest entries", positiveInteger, 20)
    .option("--session <id>", "only this session, by the start of its id");
}
