import type { Context } from "../config/context.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { commitPending } from "../vault/commit.js";
import { isMementoVault } from "../vault/identity.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import { type FinishedMoves, finishMoves } from "./journalled-moves.js";
import { updatePages } from "./project-pages.js";

export interface Edited {
  path: string;
  /** A secret or private text was taken out of what was added. */
  redacted?: boolean;
  /** This says why the edit, though written, waits for a later commit. */
  commitProblem?: string;
}

/**
 * Hooks read the index as it is, so a write brings it up to date, and the projects' pages with it. If that fails, the
 * write still stands. The caller commits, and must not hold the vault's lock.
 */
export async function refreshForHooks(context: Context): Promise<void> {
  if (isMementoVault(context))
    await withFreshIndex(context, (database) => updatePages(context, database)).catch(() => {});
}

/**
 * `work` runs under the vault's lock, and its edit is committed. An interrupted move is finished first, and `work` is
 * told of it.
 */
export async function editVault<Result extends object>(
  context: Context,
  work: (writer: VaultWriter, finished: FinishedMoves | undefined) => Result | Promise<Result>,
): Promise<Result & Pick<Edited, "commitProblem">> {
  const result = await writeVault(context, (writer) => work(writer, finishMoves(writer)));
  await refreshForHooks(context);
  return { ...result, commitProblem: (await commitPending(context)).problem };
}
