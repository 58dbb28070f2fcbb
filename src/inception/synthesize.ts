import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkAnswer, type Proposal, type Refusal } from "../agents/inception/check-answer.js";
import { patternRequest, type Subject } from "../agents/inception/request.js";
import type { Context } from "../config/context.js";
import type { ModelRequest } from "../llm/model.js";
import { readNotes } from "../vault/note.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import type { Cluster } from "./classify-clusters.js";
import { noteKey, readHistory, recordVerdict, updateHistory } from "./history.js";
import { type Plan, subjectOf } from "./plan.js";
import { currentPatterns, currentSources } from "./read-patterns.js";
import { addBacklinks, createPattern, refreshPattern } from "./write-pattern.js";

export interface Outcome {
  /** `changed` is for a cluster that lost a note before its answer could be written. It is asked about again. */
  result: "written" | "refreshed" | "changed" | Refusal;
  path?: string;
  problems?: string[];
}

function write(writer: VaultWriter, subject: Subject, { draft, sources }: Proposal, earlier: string[]): Outcome {
  const { vault } = writer.context;
  const shown = [...subject.notes.map(({ note }) => note), subject.pattern].filter((note) => note !== undefined);
  // What was forgotten while the model was thinking must not come back in its words.
  if (!shown.every(({ path }) => existsSync(join(vault, path)))) return { result: "changed" };
  if (subject.pattern) {
    const all = readNotes(vault, [...earlier, ...sources.map(({ path }) => path)]);
    return { result: "refreshed", ...refreshPattern(writer, subject.pattern.path, draft, all) };
  }
  const written = createPattern(writer, draft, sources);
  return written ? { result: "written", ...written } : { result: "duplicate" };
}

/**
 * The model is asked about one cluster, and the outcome is written. The caller holds the worker's lock, and commits.
 */
export async function synthesize(
  context: Context,
  plan: Plan,
  cluster: Cluster,
  ask: (request: ModelRequest, subject: Subject) => Promise<unknown>,
): Promise<Outcome> {
  const patterns = await currentPatterns(context);
  const subject = subjectOf(context, plan, cluster, patterns);
  if (subject.notes.length < 2 || subject.pattern?.path !== cluster.pattern) return { result: "changed" };
  const proposal = checkAnswer(
    await ask(patternRequest(subject), subject),
    subject,
    patterns.map(({ note }) => note),
  );
  const paths = cluster.notes.map(({ path }) => path);
  if (typeof proposal === "string") {
    recordVerdict(context, paths, false);
    return { result: proposal };
  }
  const earlier = patterns.filter(({ note }) => note === subject.pattern).flatMap(currentSources);
  updateHistory(context, { writingOver: proposal.sources.map(({ path }) => noteKey(path)) });
  const outcome = await writeVault(context, (writer) => write(writer, subject, proposal, earlier));
  if (outcome.result !== "changed") recordVerdict(context, paths, outcome.path !== undefined);
  return outcome;
}

/** A run that was killed after it wrote a pattern may not have linked its sources to it. */
export async function finishInterruptedWrite(context: Context): Promise<void> {
  const { writingOver } = readHistory(context);
  if (!writingOver) return;
  for (const pattern of await currentPatterns(context)) {
    const sources = currentSources(pattern).filter((path) => writingOver.includes(noteKey(path)));
    if (pattern.isRetired || sources.length === 0) continue;
    await writeVault(context, (writer) => {
      writer.describe(`Link ${pattern.note.id} from its sources`);
      addBacklinks(writer, pattern.note.path, sources);
    });
  }
  updateHistory(context, { writingOver: undefined });
}
