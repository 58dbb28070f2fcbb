import { decodeText } from "../../core/decode.js";
import { readText } from "../../core/files.js";
import { LIMITS } from "../../core/limits.js";
import { packagePath } from "../../core/package.js";
import { conflictCopyPaths } from "../../notes/conflict-copy.js";
import { lineMark, readOwnLines } from "../../queue/session-marks.js";
import { VAULT_MARKER } from "../../vault/identity.js";
import { nameKey, stemOf } from "../../vault/paths.js";
import { addListItem } from "../../vault/sections.js";
import { isHidden, isLog, isMarkdown, isProjectIndex, isSynced } from "../file-kinds.js";
import { changesBetween, isSameEntry, type Tree, type VaultRepository } from "../repository.js";
import { followMoves } from "./follow-moves.js";
import { LIST_ITEM } from "./log-body.js";
import { mergeOpenWork } from "./open-work.js";
import { placeFiles } from "./placement.js";
import type { IsOwnLine } from "./sessions.js";
import { type File, isSameFile, Side, withText } from "./side.js";
import { mergeText } from "./text.js";
import { commonItems, mapVersions, type Versions } from "./three-way.js";

const MERGED_AS_TEXT = /\.(?:md|base|json|txt|ya?ml|css|gitignore)$/i;

export interface MergedTree {
  tree: Tree;
  /** These copies hold the other version of a file. */
  conflicts: string[];
  /** These new notes of ours gave up their names. */
  renamed: { from: string; to: string }[];
}

function textOf(file: File | undefined): string | undefined {
  const text = file?.bytes && file.bytes.length <= LIMITS.noteBytes ? decodeText(file.bytes) : undefined;
  return text?.includes("\0") ? undefined : text;
}

/** A file that both sides added has no base. A version that is still as `install` wrote it gives way to the other. */
function inventBase(path: string, ours: string, theirs: string): string {
  const template = readText(packagePath("vault-template", path));
  if (template === ours || template === theirs) return template;
  if (isLog(path) || !isMarkdown(path)) return "";
  return commonItems(ours.split(/(?<=\n)/), theirs.split(/(?<=\n)/)).join("");
}

/** The result is the file to keep, and the other version if that must be kept as well. */
function mergeFile(
  path: string,
  { base, ours, theirs }: Versions<File | undefined>,
  isOwnLine: IsOwnLine,
): [File?, File?] {
  if (!ours || !theirs) {
    const left = ours ?? theirs;
    if (!left || !base || !isLog(path)) return [left];
    const removed = new Set(
      textOf(base)
        ?.split("\n")
        .filter((line) => LIST_ITEM.test(line)),
    );
    return [
      withText(left, (text) =>
        text
          .split("\n")
          .filter((line) => !removed.has(line))
          .join("\n"),
      ),
    ];
  }
  if (isSameFile(ours, base) || path === VAULT_MARKER) return [theirs];
  if (isSameFile(theirs, base) || isSameFile(theirs, ours)) return [ours];
  const [here, there] = [textOf(ours), textOf(theirs)];
  if (here === undefined || there === undefined) return [ours, theirs];
  const texts = { base: textOf(base) ?? inventBase(path, here, there), ours: here, theirs: there };
  const { text, other } = mergeText(path, texts, isOwnLine);
  return [withText(ours, () => text), other === undefined ? undefined : withText(theirs, () => other)];
}

/** A note that took the name of an earlier one has that one's line in the index, which the other side may have dropped. */
function withNewNotes(index: string, sides: (string | undefined)[], names: string[]): string {
  const linesOf = (text = ""): string[] => text.split(/\r?\n/);
  const [listed, kept] = [new Set(sides.flatMap((side) => linesOf(side))), new Set(linesOf(index))];
  return [...new Set(names.map((name) => `- [[${name}]]`))]
    .filter((item) => listed.has(item) && !kept.has(item))
    .reduce((text, item) => addListItem(text, "Notes", item), index);
}

async function readSides(repository: VaultRepository, trees: Versions<Tree>): Promise<Versions<Side>> {
  const changed = [trees.ours, trees.theirs].flatMap((tree) => [...changesBetween(trees.base, tree).keys()]);
  const entries = changed
    .filter((path) => MERGED_AS_TEXT.test(path))
    .flatMap((path) => [trees.base, trees.ours, trees.theirs].flatMap((tree) => tree.get(path) ?? []));
  const ids = entries.filter(({ mode }) => mode.startsWith("100")).map(({ id }) => id);
  const blobs = await repository.readBlobs([...new Set(ids)]);
  return mapVersions(trees, (tree) => new Side(tree, blobs));
}

/** The merge works in git's object store alone, and always reaches a result. */
export async function mergeTrees(repository: VaultRepository, trees: Versions<Tree>): Promise<MergedTree> {
  const whole = await readSides(repository, trees);
  const lists = mergeOpenWork(whole);
  const sides = mapVersions(whole, (side) => side.without(lists.replaced));
  const placements = placeFiles(sides);
  const reader = (name: keyof Versions<unknown>) => {
    const relink = followMoves(repository.context.vault, placements, name);
    return (path: string | undefined): File | undefined => {
      const file = path === undefined ? undefined : sides[name].file(path);
      return path && file ? withText(file, (text) => relink(path, text)) : undefined;
    };
  };
  const read = { base: reader("base"), ours: reader("ours"), theirs: reader("theirs") };
  const isOwnLine: IsOwnLine = (session, line) =>
    readOwnLines(repository.context.folders, session).lines.includes(lineMark(line));
  const merged: MergedTree = { tree: new Map(), conflicts: [], renamed: [] };
  const put = async (path: string, { mode = "100644", id, bytes }: File): Promise<void> => {
    merged.tree.set(path, { mode, id: id ?? (await repository.writeBlob(bytes ?? Buffer.alloc(0))) });
  };
  const newNames = placements
    .filter(({ path, base }) => isMarkdown(path) && !isHidden(path) && stemOf(path) !== (base && stemOf(base)))
    .map(({ path }) => stemOf(path));
  for (const [path, text] of lists.texts) await put(path, { bytes: Buffer.from(text) });
  const taken = new Set(placements.map(({ path }) => nameKey(path)));
  for (const { path, base, ours, theirs } of placements) {
    const isAsBefore = (side: Side, at = ""): boolean =>
      Boolean(base && ours && theirs && isSameEntry(side.tree.get(at), sides.base.tree.get(base)));
    const [file, other] = isAsBefore(sides.ours, ours)
      ? [read.theirs(theirs)]
      : isAsBefore(sides.theirs, theirs)
        ? [read.ours(ours)]
        : mergeFile(path, { base: read.base(base), ours: read.ours(ours), theirs: read.theirs(theirs) }, isOwnLine);
    const listed = isProjectIndex(path) ? [read.ours(ours), read.theirs(theirs)].map(textOf) : [];
    if (file)
      await put(path, listed.length > 0 ? withText(file, (text) => withNewNotes(text, listed, newNames)) : file);
    if (ours && !base && ours !== path) merged.renamed.push({ from: ours, to: path });
    // A copy of an editor's settings would help nobody, and history has them.
    if (!other || (isHidden(path) && !isSynced(path))) continue;
    for (const copy of conflictCopyPaths(path)) {
      if (taken.has(nameKey(copy))) continue;
      await put(copy, other);
      merged.conflicts.push(copy);
      break;
    }
  }
  return merged;
}
