import type { Context } from "../../config/context.js";
import { describeError } from "../../core/errors.js";
import { safeSessionId } from "../../queue/session-marks.js";
import { vaultId, vaultKey } from "../../vault/identity.js";
import { knownMachine } from "./machine.js";

/**
 * Takes files of `context.vault`, and archived sessions, off the server: every clone's version of them. What is left of
 * an edited one goes up again with the next upload. Answers a line to print if that has to wait for the server.
 */
export async function forgetInPostgres(
  context: Context,
  { paths, sessions }: { paths: string[]; sessions: string[] },
): Promise<string | undefined> {
  const { folders, vault, settings } = context;
  if (paths.length + sessions.length === 0 || !knownMachine(folders)) return undefined;
  const { digestOf } = await import("./sql.js");
  const { keyOf } = await import("./cards.js");
  const { journalWithdrawal, withdraw } = await import("./withdrawals.js");
  journalWithdrawal(folders, {
    folder: vaultKey(vault),
    files: paths.map(keyOf),
    archive: digestOf(vaultId(vault)),
    sessions: sessions.map((id) => digestOf(safeSessionId(id))),
  });
  try {
    await withdraw(context, settings.postgres_timeout_seconds * 1000);
    return undefined;
  } catch (error) {
    return `PostgreSQL still has it, until the worker or a search next reaches it. ${describeError(error)}`;
  }
}
