import { existsSync } from "node:fs";
import { ADAPTERS } from "../../coding-agents/adapters.js";
import { whyOff } from "../../config/off-switches.js";
import { learnHabits } from "../../habits/learn.js";
import { pruneSessions, removeSessions } from "../../habits/store.js";
import { keepsTypedWords, learnsHabits } from "../../habits/typed-words.js";
import { commitPending } from "../../vault/commit.js";
import { isMementoVault } from "../../vault/identity.js";
import { readForgotten } from "../../vault/tombstones.js";
import { mustYield } from "./must-yield.js";
import type { TaskContext } from "./task.js";

/** This task has a model find what the person keeps asking for. Turning it off removes the words that were kept for it. */
export async function findHabits({ context, resources }: TaskContext): Promise<void> {
  if (!keepsTypedWords(context)) return removeSessions(context);
  if (!existsSync(context.vault) || !isMementoVault(context) || whyOff(context)) return;
  // Words from before the back end went offline still expire.
  if (!Object.values(ADAPTERS).some(({ name }) => learnsHabits(context, name)))
    return void pruneSessions(context, readForgotten(context.vault));
  const { ledger } = resources;
  await learnHabits({ context, ledger, index: resources.index(context), shouldStop: () => mustYield(context) });
  await commitPending(context);
}
