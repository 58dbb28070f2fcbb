import { posix } from "node:path";
import { type Change, isLater, type Since, startOf } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { mayMoveTo, ranked, sharedLines, sharedWords } from "./similarity.js";

const SAME_FILE = 0.5;
const SAME_COPY = 0.7;
const FOLDER_SAMPLE = 9;

const stemOf = (path: string): string => posix.parse(path).name;

/** Of the files that a change added, those named like `path` come first. */
function filesAdded({ tree, history }: View, path: string, commit?: { id: string }): string[] {
  const added = commit ? history?.commits.filesAddedIn(commit.id) : undefined;
  const committed = added ? undefined : history?.commits.pathsAt(history.tip);
  const nearness = (other: string): number =>
    2 * Number(stemOf(other) === stemOf(path)) + Number(posix.extname(other) === posix.extname(path));
  return (added ?? [...tree.paths()].filter((other) => !committed?.has(other) && tree.has(other)))
    .filter((other) => other !== path)
    .sort((a, b) => nearness(b) - nearness(a));
}

/** Git sees no rename in what is not committed, nor in what was reformatted or ported on the way. */
function rewrittenAs(view: View, path: string, { commit, before, after }: Change): string | undefined {
  const old = before.read(path);
  const added = filesAdded(view, path, commit).filter((other) => !commit || mayMoveTo(path, other));
  if (!old) return added.find((other) => posix.basename(other) === posix.basename(path));
  if (commit) view.history?.commits.load([commit.id], added.slice(0, 50));
  return ranked(path, commit ? added.slice(0, 50) : added, SAME_FILE, (other) => {
    const text = after.read(other) ?? "";
    const isAlike = stemOf(other) === stemOf(path) || posix.extname(other) === posix.extname(path);
    const weight = stemOf(other) === stemOf(path) ? 1.5 : 0.8;
    return Math.max(sharedLines(old, text), isAlike ? weight * sharedWords(old, text) : 0);
  })[0];
}

/**
 * A move may take two commits. A duplicate that was there all along, or that came from a third place, is not a move.
 */
function copiedTo(view: View, path: string, { before }: Change, since: Since): string | undefined {
  const old = before.read(path) ?? "";
  const known = since.id ? view.history?.commits.filesAt(since.id) : undefined;
  const namesakes = [...view.tree.paths()].filter((other) => stemOf(other) === stemOf(path) && mayMoveTo(path, other));
  return ranked(path, namesakes, SAME_COPY, (other) => sharedLines(old, view.tree.read(other) ?? "")).find((file) => {
    const start = known?.has(file) ? undefined : startOf(view, { kind: "file", file });
    const renamed = start?.commit && view.history?.commits.renamesIn(start.commit.id);
    return start?.before.has(path) && isLater(view, start, since) && ![...(renamed?.values() ?? [])].includes(file);
  });
}

function fileAfter(view: View, path: string, end: Change, since: Since): string | undefined {
  const renamed = end.commit && view.history?.commits.renamesIn(end.commit.id).get(path);
  return renamed ?? rewrittenAs(view, path, end) ?? copiedTo(view, path, end, since);
}

/** A folder went where most of its files did. */
function folderAfter(view: View, folder: string, end: Change, since: Since): string | undefined {
  if (!view.history) return undefined;
  const paths = view.history.commits.pathsAt(end.commit ? `${end.commit.id}^` : view.history.tip);
  const sample = [...paths].filter((file) => file.startsWith(`${folder}/`)).slice(0, FOLDER_SAMPLE);
  const homes = sample.flatMap((file) => {
    const [moved, rest] = [fileAfter(view, file, end, since), file.slice(folder.length)];
    return moved?.endsWith(rest) ? moved.slice(0, -rest.length) : [];
  });
  return homes.find((home) => homes.filter((other) => other === home).length >= sample.length / 2);
}

/** The result is where the change `end` took the file or folder at `path`. */
export function pathAfter(view: View, path: string, end: Change, since: Since): string | undefined {
  const isText = end.before.read(path) !== undefined;
  return (isText ? undefined : folderAfter(view, path, end, since)) ?? fileAfter(view, path, end, since);
}

/** A file that git never had went to one with the text that it was last seen with, or to a new one of its name. */
export function untrackedPathNow(view: View, path: string, memory: CheckoutState): string | undefined {
  const added = filesAdded(view, path);
  const ofItsKind = [...view.tree.paths()].filter((other) => posix.extname(other) === posix.extname(path));
  const namesakes = added.filter((other) => posix.basename(other) === posix.basename(path));
  const [same] = ranked(path, [...new Set([...added, ...ofItsKind])], 1, (other) =>
    Number(memory.hasSeenText(view, path, view.tree.read(other) ?? "")),
  );
  return same ?? (namesakes.length === 1 ? namesakes[0] : undefined);
}
