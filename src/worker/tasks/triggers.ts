import { existsSync } from "node:fs";
import { addTriggers } from "../../backfill/add-triggers.js";
import { whyOff } from "../../config/off-switches.js";
import { hasAnyModel } from "../../llm/vendors.js";
import { commitPending } from "../../vault/commit.js";
import { isMementoVault } from "../../vault/identity.js";
import { mustYield } from "./must-yield.js";
import type { TaskContext } from "./task.js";

/** This task has a model say when the notes apply that Memento wrote without triggers. */
export async function addEarlierTriggers({ context, resources }: TaskContext): Promise<void> {
  const { settings, vault } = context;
  if (!settings.add_triggers || !existsSync(vault) || !isMementoVault(context)) return;
  if (whyOff(context) || !hasAnyModel(context)) return;
  const notes = await addTriggers(context, resources.ledger, () => mustYield(context));
  if (notes.length === 0) return;
  resources.index(context).update(notes);
  await commitPending(context);
}
