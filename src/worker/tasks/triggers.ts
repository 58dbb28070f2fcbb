import { existsSync } from "node:fs";
import { addTriggers } from "../../backfill/add-triggers.js";
import { whyOff } from "../../config/off-switches.js";
import { loadSettings } from "../../config/settings-cache.js";
import { chooseBackend } from "../../llm/backend.js";
import { sweepRequest } from "../../queue/worker-process.js";
import { commitPending } from "../../vault/commit.js";
import { isMementoVault } from "../../vault/identity.js";
import { hasDueJobs } from "../job-order.js";
import type { TaskContext } from "./task.js";

/** This task has a model say when the notes apply that Memento wrote without triggers. */
export async function addEarlierTriggers({ context, resources }: TaskContext): Promise<void> {
  const { folders, settings, vault } = context;
  if (!settings.add_triggers || !existsSync(vault) || !isMementoVault(context)) return;
  if (whyOff(context) || chooseBackend(context).name === "offline") return;
  // Sessions come first. Settings that were edited meanwhile may keep notes back, so the next worker goes on.
  const shouldStop = async (): Promise<boolean> =>
    whyOff(context) !== undefined ||
    hasDueJobs(context) ||
    existsSync(sweepRequest(folders)) ||
    JSON.stringify(await loadSettings(folders)) !== JSON.stringify(settings);
  const notes = await addTriggers(context, resources.ledger, shouldStop);
  if (notes.length === 0) return;
  resources.index(context).update(notes);
  await commitPending(context);
}
