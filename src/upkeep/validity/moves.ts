import { posix } from "node:path";
import type { Change } from "../../checkout/changes.js";
import type { View } from "../../checkout/checkout.js";
import { declaredIn, majorsIn, manifestsAmong } from "../../checkout/dependencies.js";
import { defines, definitionOf, hasName, wordOf } from "../../checkout/identifiers.js";
import { manifestKindOf } from "../../checkout/manifests.js";
import type { CheckoutMemory } from "../../checkout/memory.js";
import type { Files } from "../../checkout/tree.js";
import { isInside } from "../../core/files.js";

const MAX_CANDIDATES = 500;
const SAME_FILE = 0.5;
/** With the same name too, less of the text has to be the same. */
const SAME_NAMESAKE = 0.25;
const SAME_DEFINITION = 0.7;
const ASIDE =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|docs?|examples?|fixtures|vendor|dist|node_modules)\/|(?:^|\/)test_|[._](?:test|spec|min|d)\.\w+$|Tests?\.\w+$|\.(?:md|txt|rst|snap|log|patch|diff)$/;

/** The share of their parts that two texts have in common. */
function likeness(one: string, other: string, part: RegExp): number {
  const [ours, theirs] = [new Set(one.match(part)), new Set(other.match(part))];
  return (2 * [...ours].filter((item) => theirs.has(item)).length) / (ours.size + theirs.size || 1);
}

const LINES = /\w.*\S/g;
const WORDS = /[\p{L}\p{N}_]+/gu;
const stemOf = (path: string): string => posix.parse(path).name;

function best(candidates: string[], score: (path: string) => number): string | undefined {
  const scored = candidates.slice(0, MAX_CANDIDATES).map((path) => ({ path, score: score(path) }));
  return scored.filter(({ score }) => score >= 1).sort((a, b) => b.score - a.score)[0]?.path;
}

/** The files on disk that are not committed, those named like `path` first. */
function newFiles({ tree, history }: View, path: string): string[] {
  const committed = new Set(history?.commits.git.fields("ls-tree", ["-r", "--name-only", history.tip]));
  const nearness = (other: string): number =>
    2 * Number(stemOf(other) === stemOf(path)) + Number(posix.extname(other) === posix.extname(path));
  return [...tree.paths()].filter((other) => !committed.has(other)).sort((a, b) => nearness(b) - nearness(a));
}

function fileAfter(view: View, path: string, { commit, before }: Change): string | undefined {
  const renamed = commit && view.history?.commits.renamesIn(commit.id).get(path);
  if (renamed) return renamed;
  // Git misses a move that is not committed, that took two commits, or that came with a rewrite.
  const isNamesake = (other: string): boolean => other !== path && stemOf(other) === stemOf(path);
  const namesakes = [...view.tree.paths()].filter(isNamesake);
  const old = before.read(path);
  return best([...new Set([...namesakes, ...(commit ? [] : newFiles(view, path))])], (other) => {
    if (!view.tree.has(other) || (ASIDE.test(other) && !ASIDE.test(path))) return 0;
    const isNew = isNamesake(other) && !before.has(other);
    if (!old) return Number(isNew && posix.basename(other) === posix.basename(path));
    const text = view.tree.read(other) ?? "";
    if (isNew) return Math.max(likeness(old, text, LINES) / SAME_NAMESAKE, likeness(old, text, WORDS) / SAME_FILE);
    return likeness(old, text, LINES) / (isNamesake(other) ? SAME_DEFINITION : SAME_FILE);
  });
}

/** A folder went where most of its files did. */
function folderAfter(view: View, folder: string, change: Change): string | undefined {
  if (!view.history) return undefined;
  const revision = change.commit ? `${change.commit.id}^` : view.history.tip;
  const files = view.history.commits.git.fields("ls-tree", ["-r", "--name-only", revision, "--", `${folder}/`]);
  const sample = files.slice(0, 9);
  const homes = sample.flatMap((file) => {
    const [moved, rest] = [fileAfter(view, file, change), file.slice(folder.length)];
    return moved?.endsWith(rest) ? moved.slice(0, -rest.length) : [];
  });
  return homes.find((home) => homes.filter((other) => other === home).length >= sample.length / 2);
}

/** Where a change took the file or folder at `path`. */
export function pathAfter(view: View, path: string, change: Change): string | undefined {
  const isText = change.before.read(path) !== undefined;
  return fileAfter(view, path, change) ?? (isText ? undefined : folderAfter(view, path, change));
}

/** Where a file went that git never had: to one with the text that it was last seen with, or with its name. */
export function untrackedPathNow(view: View, path: string, memory: CheckoutMemory): string | undefined {
  const candidates = newFiles(view, path).filter((other) => view.tree.has(other));
  const namesakes = candidates.filter((other) => posix.basename(other) === posix.basename(path));
  const committedSince = [...view.tree.paths()].filter((other) => posix.extname(other) === posix.extname(path));
  const hasItsText = (other: string): number => Number(memory.hasSeenText(view, path, view.tree.read(other) ?? ""));
  return (
    best([...new Set([...candidates, ...committedSince])], hasItsText) ??
    (namesakes.length === 1 ? namesakes[0] : undefined)
  );
}

/** The file that a name went to. One that merely has something of the same name is not it. */
export function fileOfMovedName(view: View, file: string, name: string, change?: Change): string | undefined {
  const old = change && definitionOf(file, change.before.read(file) ?? "", name);
  const has = (files: Files, path: string): boolean =>
    (change && !old ? hasName : defines)(path, files.read(path) ?? "", name);
  const candidates = view.tree
    .filesWith(wordOf(name))
    .filter((path) => path !== file && (ASIDE.test(file) || !ASIDE.test(path)))
    .slice(0, MAX_CANDIDATES)
    .filter((path) => has(view.tree, path));
  if (!change)
    return candidates.find((path) => !view.history || !has(view.history.commits.filesAt(view.history.tip), path));
  return (
    candidates.find((path) => !has(change.before, path) && has(change.after, path)) ??
    best(candidates, (path) => {
      const definition = definitionOf(path, view.tree.read(path) ?? "", name);
      return old && definition ? likeness(old, definition, WORDS) / SAME_DEFINITION : 0;
    })
  );
}

/** The manifest that took over a dependency: one that gained it, or one above that serves the whole workspace. */
export function manifestOfMoved({ tree }: View, manifest: string, name: string, change?: Change): string | undefined {
  const ecosystem = manifestKindOf(manifest)?.ecosystem;
  const isAbove = (other: string): boolean => !other.includes("/") || isInside(posix.dirname(other), manifest);
  return manifestsAmong(tree.paths()).find(
    (other) =>
      other !== manifest &&
      manifestKindOf(other)?.ecosystem === ecosystem &&
      majorsIn(tree, other, name) &&
      (isAbove(other) || !change || !declaredIn(change.before, other)?.has(name)),
  );
}
