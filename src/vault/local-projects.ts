import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { repositoryAt } from "../core/repository.js";
import { vaultStateFolder } from "./identity.js";

/*
 * These records say which checkout on this machine each project is. Without a remote, only they tell a namesake from
 * the same project on another machine.
 */

const LOCAL_PROJECT_FORMAT = 1;

const recordPath = (context: Context, name: string): string =>
  join(vaultStateFolder(context), "projects", `${fingerprint(name)}.json`);

const localCheckout = (context: Context, name: string): string | undefined =>
  readRecord<{ checkout: string }>(recordPath(context, name), LOCAL_PROJECT_FORMAT)?.checkout;

export function noteLocalProject(context: Context, { name, checkout }: { name: string; checkout?: string }): void {
  if (checkout && localCheckout(context, name) !== checkout)
    writeRecord(recordPath(context, name), LOCAL_PROJECT_FORMAT, { checkout });
}

/** The result is true if the vault is shared and no other checkout here is the project of this name. */
export function isFromOtherMachine(context: Context, name: string, checkout: string): boolean {
  const local = localCheckout(context, name);
  if (local) return local === checkout;
  const repository = repositoryAt(context.vault);
  return Boolean(repository?.remote ?? repository?.clonedFrom);
}
