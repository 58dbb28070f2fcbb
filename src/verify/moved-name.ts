import { type Change, isLater, type Since, startOf } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import { defines, definitionOf, hasName, wordOf } from "../checkout/identifiers.js";
import { committedTree, type Files } from "../checkout/tree.js";
import { MAX_CANDIDATES, mayMoveTo, ranked, sharedWords } from "./similarity.js";

const SAME_DEFINITION = 0.7;
const MAX_COPIES = 10;

type Test = (files: Files, path: string) => boolean;

const textOf = (files: Files, path: string, name: string): string =>
  definitionOf(path, files.read(path) ?? "", name) ?? "";

/** The change gave the name to the `gained` files, and took it from the `lost` ones. */
function transfers({ tree, history }: View, change: Change, name: string, has: Test) {
  if (!history) return { gained: [], lost: [] };
  const { commits, tip } = history;
  const word = wordOf(name);
  const touched = change.commit
    ? commits.filesTouching(change.commit.id, word)
    : new Set([...tree.filesWith(word), ...committedTree(commits, tip).filesWith(word)]);
  const paths = [...touched].slice(0, MAX_CANDIDATES);
  commits.load(change.commit ? [change.commit.id, `${change.commit.id}^`] : [tip], paths);
  return {
    gained: paths.filter((path) => has(change.after, path) && !has(change.before, path)),
    lost: paths.filter((path) => has(change.before, path) && !has(change.after, path)),
  };
}

/**
 * The result is the file that the change `end` moved a name to. One that merely has something of the same name does not
 * count.
 */
export function fileOfMovedName(view: View, file: string, name: string, end: Change, since: Since): string | undefined {
  const old = textOf(end.before, file, name);
  // What a file only used, such as an environment variable, has moved when another file starts to use it.
  const has: Test = (files, path) => (old ? defines : hasName)(path, files.read(path) ?? "", name);
  const { gained, lost } = transfers(view, end, name, has);
  const originOf = (path: string): string | undefined =>
    ranked(path, lost, 0, (from) => sharedWords(textOf(end.before, from, name), textOf(end.after, path, name)))[0];
  const moved = gained.find((path) => mayMoveTo(file, path) && (originOf(path) ?? file) === file);
  if (moved || !old) return moved;

  // A move may take two commits. A duplicate that was there all along, or that came from a third place, is not a move.
  const others = view.tree
    .filesWith(wordOf(name))
    .filter((path) => mayMoveTo(file, path))
    .slice(0, MAX_CANDIDATES);
  if (!view.folder && view.history) view.history.commits.load([view.history.tip], others);
  const isCopy = (path: string): boolean => {
    const duplicates = others.filter((other) => other !== path);
    const copy = textOf(view.tree, path, name);
    const [origin] = ranked(path, [...duplicates, file], 0, (from) =>
      sharedWords(from === file ? old : textOf(view.tree, from, name), copy),
    );
    const start = origin === file && startOf(view, { kind: "name", file: path, name });
    if (!start || !isLater(view, start, since) || !has(start.before, file)) return false;
    const { gained, lost } = transfers(view, start, name, has);
    return lost.length === 0 && !gained.includes(file);
  };
  return ranked(file, others, SAME_DEFINITION, (path) => sharedWords(old, textOf(view.tree, path, name)))
    .slice(0, MAX_COPIES)
    .find(isCopy);
}

/** A name that git never had there moved to another file that declares it, and did not when it was last committed. */
export function fileOfUntrackedName({ tree, history }: View, file: string, name: string): string | undefined {
  const committed = history?.commits.filesAt(history.tip);
  const has: Test = (files, path) => defines(path, files.read(path) ?? "", name);
  return tree
    .filesWith(wordOf(name))
    .slice(0, MAX_CANDIDATES)
    .find((path) => mayMoveTo(file, path) && has(tree, path) && !(committed && has(committed, path)));
}
