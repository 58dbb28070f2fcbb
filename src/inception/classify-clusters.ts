import { isAbsolute } from "node:path";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import type { Database } from "../core/sqlite.js";
import { NOT_WRONG } from "../vault/feedback.js";
import { readNote } from "../vault/note.js";
import { nameKey } from "../vault/paths.js";
import { readForgotten } from "../vault/tombstones.js";
import { findTopics, type Topic } from "./cluster/topics.js";
import { noteKey, type Verdict } from "./history.js";
import { currentSources, PATTERN_SOURCE, type Pattern, readPatterns } from "./read-patterns.js";

export interface Member {
  id: number;
  path: string;
  title: string;
  session: string | null;
}

/** The model is asked only about a cluster that is `new` or `grown`. */
export type ClusterStatus = "new" | "grown" | "covered" | "no pattern" | "retired" | "forgotten";

export interface Cluster extends Topic<Member> {
  standing: ClusterStatus;
  /** This is the path of the cluster's pattern. */
  pattern?: string;
  /** No pattern rests on the notes at these paths, and the model has not seen them in this cluster. */
  fresh: string[];
}

export const isWanted = ({ standing }: Cluster): boolean => standing === "new" || standing === "grown";

function hasExcludedTag({ settings }: Context, tags: string[]): boolean {
  const excluded = settings.inception_exclude_tags.map((tag) => nameKey(tag.replace(/^#/, "")));
  return tags.some((tag) => excluded.some((root) => `${nameKey(tag)}/`.startsWith(`${root}/`)));
}

/** Only memento-vault's notes name their project by its folder. */
function isOfExcludedFolder(context: Context, path: string): boolean {
  try {
    const { project } = readNote(context.vault, path);
    return project !== undefined && isAbsolute(project) && isExcluded(context, project);
  } catch {
    return true;
  }
}

/** A pattern may rest only on notes that are current, may be recalled and sent, and can be linked to. */
export function eligibleNotes(context: Context, index: Database): Member[] {
  const { hold_for_review, exclude, inception_exclude_tags } = context.settings;
  const rows = index.all<Member & { tags: string; project: string | null }>(
    `SELECT id, path, title, session, tags, project FROM notes WHERE role = 'note' AND successor IS NULL
     AND source IS NOT ? AND redacted_path IS NULL AND path NOT GLOB '*[][|#^]*' AND NOT (? AND unreviewed)
     AND ${NOT_WRONG} ORDER BY path`,
    PATTERN_SOURCE,
    Number(hold_for_review),
  );
  return rows
    .filter(({ tags }) => inception_exclude_tags.length === 0 || !hasExcludedTag(context, JSON.parse(tags)))
    .filter(({ path, project }) => exclude.length === 0 || !project || !isOfExcludedFolder(context, path));
}

/** The returned function finds the sets of notes that are about the same as a cluster. The closest comes first. */
function overlapFinder<T>(items: T[], notesOf: (item: T) => string[]): (notes: string[]) => T[] {
  const holders = new Map<string, T[]>();
  for (const item of items)
    for (const note of new Set(notesOf(item))) holders.set(note, [...(holders.get(note) ?? []), item]);
  return (notes) => {
    const shared = new Map<T, number>();
    for (const item of notes.flatMap((note) => holders.get(note) ?? [])) shared.set(item, (shared.get(item) ?? 0) + 1);
    return [...shared]
      .filter(([item, count]) => count > 1 && 2 * count >= Math.min(notes.length, notesOf(item).length))
      .sort((a, b) => b[1] - a[1])
      .map(([item]) => item);
  };
}

/** A source that was superseded lives on in its successor, which is how a doubtful pattern finds its cluster. */
const lineageOf = ({ sources }: Pattern): string[] => sources.flatMap(({ path, successor }) => successor ?? path ?? []);

function judge(context: Context, patterns: Pattern[], verdicts: Verdict[]): (topic: Topic<Member>) => Cluster {
  const forgotten = readForgotten(context.vault);
  const covered = new Set(patterns.flatMap(currentSources));
  const patternsOver = overlapFinder(patterns, lineageOf);
  const verdictsOn = overlapFinder(verdicts, ({ notes }) => notes);
  return (topic) => {
    const paths = topic.notes.map(({ path }) => path);
    const [own, earlier] = [patternsOver(paths), verdictsOn(paths.map(noteKey))];
    const judged = new Set(earlier.flatMap(({ notes }) => notes));
    const fresh = paths.filter((path) => !covered.has(path) && !judged.has(noteKey(path)));
    const as = (standing: ClusterStatus, pattern?: string): Cluster => ({ ...topic, fresh, standing, pattern });
    const note = own.find(({ isRetired }) => !isRetired)?.note;
    if (note) {
      const canBeRefreshed = !note.problem && !hasExcludedTag(context, note.tags);
      return as(fresh.length > 0 && canBeRefreshed ? "grown" : "covered", note.path);
    }
    if (forgotten.hasPatternOver(paths)) return as("forgotten");
    // A pattern that was put away does not come back over one more note.
    if (own.length > 0 || earlier.some(({ wasPattern }) => wasPattern))
      return as(fresh.length >= context.settings.inception_min_cluster_size ? "new" : "retired");
    return as(fresh.length > 0 ? "new" : earlier.length > 0 ? "no pattern" : "covered");
  };
}

const sessionsIn = ({ notes }: Cluster): number => new Set(notes.map(({ session, path }) => session ?? path)).size;

/** What recurs closely, and over many sessions, is the likeliest to hold a pattern. */
const promiseOf = (cluster: Cluster): number => cluster.cohesion * Math.log(1 + sessionsIn(cluster));

/** Clusters come in the order in which to ask about them: those with a pattern to refresh, then the most promising. */
export function classifyClusters(context: Context, index: Database, notes: Member[], verdicts: Verdict[]): Cluster[] {
  const rankOf = ({ standing }: Cluster): number => (standing === "grown" ? 0 : standing === "new" ? 1 : 2);
  return findTopics(context, index, notes)
    .map(judge(context, readPatterns(context.vault, index), verdicts))
    .sort((a, b) => rankOf(a) - rankOf(b) || promiseOf(b) - promiseOf(a));
}
