import type { View } from "./checkout.js";
import type { Commit } from "./commits.js";
import { type Fact, holdsIn, pathsOf } from "./facts.js";
import type { Files } from "./tree.js";

/** Most questions are settled by the last few changes, so the versions are read a few at a time. */
const BATCH = 12;

export interface Change {
  /** An uncommitted change has no commit. */
  commit?: Commit;
  before: Files;
  after: Files;
}

/** The changes that may affect the file come newest first. Those committed before `since` are left out. */
export function* changesTo(view: View, subject: Pick<Fact, "kind" | "file">, since = 0): Generator<Change> {
  if (!view.history) return;
  const { commits, tip } = view.history;
  const paths = pathsOf(subject);
  if (view.folder) yield { before: commits.filesAt(tip), after: view.tree };
  for (const found of commits.changing(tip, paths)) {
    const list = found.filter(({ time }) => time >= since);
    for (const [at, commit] of list.entries()) {
      if (at % BATCH === 0) {
        const revisions = list.slice(at, at + BATCH).flatMap(({ id }) => [id, `${id}^`]);
        commits.load(revisions, [subject.file]);
      }
      yield { commit, before: commits.filesAt(`${commit.id}^`), after: commits.filesAt(commit.id) };
    }
  }
}

function lastTurn(view: View, fact: Fact, holdsAfter: boolean): Change | undefined {
  for (const change of changesTo(view, fact)) {
    if (holdsIn(change.before, fact) !== holdsAfter && holdsIn(change.after, fact) === holdsAfter) return change;
  }
  return undefined;
}

export const startOf = (view: View, fact: Fact): Change | undefined => lastTurn(view, fact, true);
export const endOf = (view: View, fact: Fact): Change | undefined => lastTurn(view, fact, false);

/** A note's facts were true at this commit, or at this time if the clone lacks the commit. */
export interface Since {
  id?: string;
  time: number;
}

export function isLater({ history }: View, { commit }: Change, since: Since): boolean {
  if (!commit || !history) return true;
  const base = since.id && history.commits.find(since.id);
  return base ? !history.commits.contains(base.id, commit.id) : commit.time >= since.time;
}
