import { join } from "node:path";
import type { Context } from "../config/context.js";
import { URL_VARIABLE } from "../config/database-url.js";
import type { Folders } from "../config/folders.js";
import { readRecord, writeRecord } from "../core/files.js";
import { withLock } from "../core/lock.js";
import { usesPostgres } from "./settings.js";

const MACHINE_FORMAT = 1;
const LOCK_WAIT_MS = 10_000;

export const postgresFolder = (folders: Folders): string => join(folders.state, "postgres");

const machineFile = (folders: Folders): string => join(postgresFolder(folders), "machine.json");

/** The result is undefined until this machine has first tried to upload. */
export const knownMachine = (folders: Folders): string | undefined =>
  readRecord<{ id: string }>(machineFile(folders), MACHINE_FORMAT)?.id;

/** With the back end switched off, what has been unshared is still taken back, as long as there is a URL. */
export const hasServerWork = (context: Context): boolean =>
  usesPostgres(context) || Boolean(context.env[URL_VARIABLE] && knownMachine(context.folders));

/** This machine uploads under a random name. */
export async function machineId(folders: Folders): Promise<string> {
  return (
    knownMachine(folders) ??
    withLock(join(postgresFolder(folders), "machine.lock"), LOCK_WAIT_MS, () => {
      const id = knownMachine(folders) ?? crypto.randomUUID();
      writeRecord(machineFile(folders), MACHINE_FORMAT, { id });
      return id;
    })
  );
}
