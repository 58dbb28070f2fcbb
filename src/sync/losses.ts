import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import type { Context } from "../config/context.js";
import { unlessMissing } from "../core/files.js";
import { plural } from "../core/text.js";
import { hasLostText } from "../vault/blank-files.js";
import { describePlaces } from "../vault/existing-notes.js";
import type { Uncommitted } from "../vault/git.js";
import { placeOf } from "../vault/held-back.js";
import { VAULT_MARKER } from "../vault/identity.js";
import { isTrashed } from "../vault/paths.js";
import { HOW_TO_DOWNLOAD, isEvicted } from "../vault/placeholders.js";
import { listRestarted } from "../vault/restarted-files.js";
import { nameHash, readTombstones } from "../vault/tombstones.js";
import { adviceFor } from "./advice.js";
import { isSynced } from "./file-kinds.js";
import type { Tree, VaultRepository } from "./repository.js";

/** A loss is a mass deletion from this many files on, or from fewer if they are a large share of their folder. */
const MASS = { files: 10, fewest: 3, share: 0.5 };

/** The user agrees to no losses in the background, to a few by typing `sync`, and to all with `--yes`. */
export type Consent = "none" | "few" | "all";

/** The loss of these files is not committed. Users' scripts depend on these names. */
export interface Waiting {
  /** A cloud drive has left a placeholder for each. */
  evicted: string[];
  deleted: string[];
  emptied: string[];
}

export const pathsWaiting = (waiting: Waiting | undefined): string[] => Object.values(waiting ?? {}).flat();

const statsOf = (vault: string, path: string) => unlessMissing(() => lstatSync(join(vault, path)));

/** A file that has only moved is found again by its name or by its content. Each new file stands for one old one. */
async function withoutMoved(repository: VaultRepository, tree: Tree, gone: string[], added: string[]) {
  const { vault } = repository.context;
  const files = added.filter(
    (path) => statsOf(vault, path)?.isFile() && !hasLostText(vault, path) && !/^"|[\r\n]/.test(path),
  );
  if (gone.length === 0 || files.length === 0) return gone;
  const ids = (await repository.git(["hash-object", "--stdin-paths"], `${files.join("\n")}\n`)).split("\n");
  const unclaimed = files.map((path, at) => ({ name: posix.basename(path), id: ids[at] }));
  return gone.filter((path) => {
    const [name, id] = [posix.basename(path), tree.get(path)?.id];
    const at = unclaimed.findIndex((file) => file.name === name || file.id === id);
    if (at >= 0) unclaimed.splice(at, 1);
    return at < 0;
  });
}

function isMass(lost: string[], tree: Tree): boolean {
  if (lost.length >= MASS.files || lost.includes(VAULT_MARKER)) return true;
  const places = new Set(lost.map(placeOf));
  const neighbours = [...tree.keys()].filter((path) => isSynced(path) && places.has(placeOf(path)));
  return lost.length >= MASS.fewest && lost.length >= MASS.share * neighbours.length;
}

/** A change must wait if it looks like the work of a disk or a cloud drive. */
export async function findWaiting(
  repository: VaultRepository,
  changes: Uncommitted[],
  consent: Consent,
): Promise<Waiting | undefined> {
  const { context } = repository;
  const { vault } = context;
  const restarted = new Set(listRestarted(context));
  const isNew = ({ state }: Uncommitted): boolean => /^[?A]/.test(state);
  const suspects = changes
    .filter((change) => !isNew(change) && (restarted.has(change.path) || hasLostText(vault, change.path)))
    .map(({ path }) => path);
  if (suspects.length === 0) return undefined;

  const tree = await repository.treeOf(await repository.commitOf("HEAD"));
  const evicted = new Set(suspects.filter((path) => isEvicted(vault, path)));
  const gone = suspects.filter((path) => !evicted.has(path) && !statsOf(vault, path));
  const emptied = suspects.filter((path) => statsOf(vault, path));
  const added = changes.filter(isNew).map(({ path }) => path);
  const forgotten = new Set(readTombstones(vault).flatMap(({ notes }) => notes.map(({ name }) => name)));
  const isMeant = (path: string): boolean => isTrashed(path) || forgotten.has(nameHash(path));
  const deleted = (await withoutMoved(repository, tree, gone, added)).filter((path) => !isMeant(path));
  const isHeld = consent !== "all" && isMass([...deleted, ...emptied], tree);
  const waiting = {
    evicted: [...evicted],
    deleted: isHeld ? deleted : [],
    emptied: isHeld || consent === "none" ? emptied : [],
  };
  return pathsWaiting(waiting).length > 0 ? waiting : undefined;
}

export function describeLoss({ deleted, emptied }: Waiting): string | undefined {
  const lost = [...deleted, ...emptied];
  const how = [deleted.length > 0 && "deleted", emptied.length > 0 && "emptied"].filter(Boolean).join(" or ");
  return lost.length > 0
    ? `${describePlaces(lost, "file")} ${lost.length === 1 ? "was" : "were"} ${how} here`
    : undefined;
}

export function lossAdvice(context: Context, waiting: Waiting): string | undefined {
  const loss = describeLoss(waiting);
  return (
    loss &&
    `${loss}, but not yet on your other machines. If you meant it, run \`${adviceFor(context).sync} --yes\`; if not, \`git restore PATH\` in the vault undoes it.`
  );
}

export function evictionAdvice({ evicted: { length } }: Waiting): string | undefined {
  if (length === 0) return undefined;
  return `${plural(length, "file")} of the vault ${length === 1 ? "is" : "are"} in the cloud only, and so not deleted, but out of reach here. ${HOW_TO_DOWNLOAD}`;
}

export const describeWaiting = (context: Context, waiting: Waiting): string =>
  [lossAdvice(context, waiting), evictionAdvice(waiting)].filter(Boolean).join(" ");
