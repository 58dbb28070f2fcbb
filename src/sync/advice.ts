import type { Context } from "../config/context.js";
import { shellWord } from "../core/text.js";
import { isTeamVault } from "./promote/team-vaults.js";

/** How to sync this vault, and how to get it anew. The own vault's commands, aimed at a team's remote, would publish it. */
export function adviceFor(context: Context): { sync: string; fetchAnew: string } {
  return isTeamVault(context)
    ? { sync: `memento sync --dir ${shellWord(context.vault)}`, fetchAnew: "clone it again" }
    : { sync: "memento sync", fetchAnew: "run `memento install --from URL`" };
}
