import type { Context } from "../config/context.js";
import { shellWord } from "../core/text.js";
import { isTeamVault } from "./promote/team-vaults.js";

/**
 * The advice says how to sync this vault and how to fetch it again. The commands for the user's own vault would publish
 * it if aimed at a team's remote.
 */
export function adviceFor(context: Context): { sync: string; fetchAnew: string } {
  return isTeamVault(context)
    ? { sync: `memento sync --dir ${shellWord(context.vault)}`, fetchAnew: "clone it again" }
    : { sync: "memento sync", fetchAnew: "run `memento install --from URL`" };
}
