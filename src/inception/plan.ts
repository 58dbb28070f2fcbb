import type { Subject } from "../agents/inception/request.js";
import type { Context } from "../config/context.js";
import { withFreshIndex } from "../search/fresh-index.js";
import type { Watcher } from "../semantic/keep-embedded.js";
import { readNotes } from "../vault/note.js";
import { projectOfNote } from "../vault/project.js";
import { type Cluster, classifyClusters, eligibleNotes, isWanted } from "./classify-clusters.js";
import { type Method, methodFor } from "./cluster/topics.js";
import { readHistory } from "./history.js";
import { currentSources, type Pattern } from "./read-patterns.js";
import { linkNamer } from "./write-pattern.js";

const NOTES_A_CALL = 40;

export interface PlanOptions {
  limit?: number;
  /** With `redo`, the plan goes by the vault alone, and not by what the model answered before. */
  redo?: boolean;
  watcher?: Watcher;
}

export interface Plan {
  method: Method;
  /** These are the paths of the notes that were clustered, or were noise. */
  notes: Set<string>;
  clusters: Cluster[];
  /** This run asks about these clusters. */
  chosen: Cluster[];
}

/** Planning calls no model and writes nothing to the vault. */
export function planInception(context: Context, { limit, redo, watcher }: PlanOptions = {}): Promise<Plan> {
  return withFreshIndex(context, async (index) => {
    const method = methodFor(context);
    if (method === "embeddings") await (await import("../semantic/keep-embedded.js")).embedAll(context, index, watcher);
    const notes = eligibleNotes(context, index);
    const clusters = classifyClusters(context, index, notes, redo ? [] : readHistory(context).verdicts);
    const chosen = clusters.filter(isWanted).slice(0, limit ?? context.settings.inception_max_clusters);
    return { method, notes: new Set(notes.map(({ path }) => path)), clusters, chosen };
  });
}

/**
 * The model sees a cluster's notes as the files currently are. Of a cluster that is too large, it sees the new and the
 * central ones.
 */
export function subjectOf(context: Context, plan: Plan, cluster: Cluster, patterns: Pattern[]): Subject {
  const pattern = patterns.find(({ note }) => note.path === cluster.pattern);
  const sources = pattern ? currentSources(pattern).filter((path) => plan.notes.has(path)) : [];
  const members = cluster.notes.map(({ path }) => path);
  const paths = [...new Set([...cluster.fresh.slice(0, NOTES_A_CALL / 2), ...sources, ...members])];
  const nameOf = linkNamer(context.vault);
  const notes = readNotes(context.vault, paths.slice(0, NOTES_A_CALL)).sort((a, b) => (a.date ?? 0) - (b.date ?? 0));
  return {
    pattern: pattern?.note,
    notes: notes.map((note) => ({
      note,
      name: nameOf(note.path),
      project: note.project && projectOfNote(context, note.project),
      isNew: cluster.fresh.includes(note.path),
    })),
  };
}
