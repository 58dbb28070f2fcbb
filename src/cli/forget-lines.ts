import { forgottenMemoryFiles } from "../auto-memory/forgotten.js";
import type { Context } from "../config/context.js";
import { shortenPath } from "../config/folders.js";
import { oneLine, plural } from "../core/text.js";
import { findHistory, type History } from "../forget/git-history.js";
import type { ForgetPlan } from "../forget/plan.js";
import { wantedCollections } from "../qmd/settings.js";
import { adviceFor } from "../sync/advice.js";
import { transcriptsOf } from "../triage/own-transcript.js";
import { Forgotten } from "../vault/tombstones.js";

const LISTED = 5;

const firstOf = (lines: string[]): string[] =>
  lines.length > LISTED + 1
    ? [...lines.slice(0, LISTED), `and ${lines.length - LISTED} more, which --json lists`]
    : lines;

const indented = (lines: string[]): string[] => lines.map((line) => `  ${oneLine(line)}`);
const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [heading, ...indented(lines)] : []);

export function describePlan(plan: ForgetPlan): string[] {
  const { tombstone, notes, emptied, edited, facts, mentions, patterns, conversations, jobs } = plan;
  const { removed, edited: cut } = conversations;
  return [
    `Forgetting the ${tombstone.kind} ${oneLine(plan.name)}`,
    ...section("Deletes:", [
      ...notes.map(({ path, title }) => `${path} (${title})`),
      ...emptied,
      ...(removed.length > 0 ? [plural(removed.length, "archived conversation")] : []),
      ...(jobs > 0 ? [plural(jobs, "queued job")] : []),
    ]),
    ...section("Takes its lines, links and quotes out of:", [
      ...edited,
      ...(cut.length > 0 ? [plural(cut.length, "archived conversation")] : []),
      "the search indexes, the ledger and the logs",
    ]),
    ...section("Takes these lines out of memory.md:", facts),
    ...section("Leaves these files, which still mention it by name:", firstOf(mentions)),
    ...section("Leaves these patterns, which were written from it, as doubtful. Read them:", patterns),
  ];
}

/** Memento does not remove these copies. */
export interface Remains {
  git: History | null;
  /** These are the agents' own files for the sessions concerned. */
  transcripts: string[];
  /** These files of Claude Code's own memory say what is forgotten. */
  auto_memory: string[];
  qmd: boolean;
}

export async function findRemains(context: Context, plan?: ForgetPlan): Promise<Remains> {
  return {
    git: (await findHistory(context)) ?? null,
    transcripts: transcriptsOf(context, plan?.sessions ?? []).map(({ path }) => path),
    auto_memory: plan ? forgottenMemoryFiles(context, new Forgotten([plan.tombstone])) : [],
    qmd: wantedCollections(context).includes(context.settings.qmd_collection ?? ""),
  };
}

function describeHistory({ root, remotes, purge }: History, context: Context): string[] {
  const { home } = context.folders;
  const { sync, fetchAnew } = adviceFor(context);
  const where = `The vault's git history still holds the text${remotes.length > 0 ? `, and so may ${remotes.join(", ")} and every clone` : ""}.`;
  if (purge.length === 0)
    return [
      `${where} To purge it, rewrite the history of ${shortenPath(root, home)}, for example with git filter-repo.`,
    ];
  return [
    `${where} To purge it, start the history anew. Every note stays; all earlier versions, other branches, tags and stashes go.`,
    ...(remotes.length > 0
      ? [`First run \`${sync}\` on every machine, and here last. If the push is refused, sync again.`]
      : []),
    "",
    // The commands are chained, so that none runs in another folder if the first fails.
    `  ${purge.join(" &&\n  ")}`,
    "",
    ...(remotes.length > 0
      ? [
          `Then, on the other machines, move the vault aside and ${fetchAnew}.`,
          "Before you delete the old folder, copy over what was never pushed, such as images and the newest notes.",
          "A host keeps its other branches and tags, and may keep old commits after a forced push. To be sure, delete the repository there and push to a new one.",
        ]
      : []),
  ];
}

export function describeRemains({ git, transcripts, auto_memory, qmd }: Remains, context: Context): string[] {
  const { home } = context.folders;
  return [
    ...(git ? describeHistory(git, context) : []),
    ...section(
      "The agent's own transcripts still hold the conversation. Memento leaves them for you to delete:",
      firstOf(transcripts.map((path) => shortenPath(path, home))),
    ),
    ...section(
      "Claude Code's auto memory still holds it, and gives it to later sessions. Edit or delete:",
      firstOf(auto_memory.map((path) => shortenPath(path, home))),
    ),
    ...(qmd ? ["QMD no longer finds it, but keeps the old text in its database until `qmd cleanup`."] : []),
  ];
}
