import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { safeSessionId } from "../queue/session-marks.js";
import { vaultId, vaultKey } from "../vault/identity.js";
import type { Tombstone } from "../vault/tombstones.js";
import { knownMachine } from "./machine.js";

/**
 * The journal records the files of `context.vault`, and the archived sessions, that must leave the server in every
 * clone's version. What is left of an edited one goes up again with the next upload.
 */
export async function forgetInPostgres(
  { folders, vault }: Context,
  { paths = [], sessions = [], tombstones = [] }: { paths?: string[]; sessions?: string[]; tombstones?: Tombstone[] },
): Promise<void> {
  if (paths.length + sessions.length + tombstones.length === 0 || !knownMachine(folders)) return;
  const { digestOf } = await import("./sql.js");
  const { keyOf } = await import("./cards.js");
  const { journalWithdrawal } = await import("./withdrawals.js");
  journalWithdrawal(folders, {
    folder: vaultKey(vault),
    files: paths.map(keyOf),
    archive: digestOf(vaultId(vault)),
    sessions: sessions.map((id) => digestOf(safeSessionId(id))),
    tombstones,
  });
}

/** What the journal lists is taken off the server. If that has to wait, the result is a line to print. */
export async function withdrawForgotten(context: Context): Promise<string | undefined> {
  const { folders, settings } = context;
  if (!knownMachine(folders)) return undefined;
  const { pendingWithdrawals, withdraw } = await import("./withdrawals.js");
  try {
    if (pendingWithdrawals(folders).length > 0) await withdraw(context, settings.postgres_timeout_seconds * 1000);
    return undefined;
  } catch (error) {
    return `PostgreSQL still has it, until the worker or a search next reaches it. ${describeError(error)}`;
  }
}
