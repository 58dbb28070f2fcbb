import type { Context } from "../config/context.js";
import { repositoryAt } from "../core/repository.js";
import { hasLostText } from "./blank-files.js";
import { gitIn, type Uncommitted } from "./git.js";
import { isStructure } from "./paths.js";
import { keepRestarted, listRestarted } from "./restarted-files.js";
import { type Change, effectsOf } from "./uncommitted.js";

/** A log or index is restarted if we began it from nothing and it lacks lines that git has. */
async function findRestarted(context: Context, started: string[], uncommitted: Uncommitted[]): Promise<string[]> {
  const suspects = new Set([...listRestarted(context), ...started.filter(isStructure)]);
  const paths = uncommitted
    .filter(({ state, path }) => state.includes("M") && suspects.has(path))
    .map(({ path }) => path);
  const repository = repositoryAt(context.vault);
  // Without a remote the loss cannot spread, and there is no sync that would ask about it.
  if (paths.length === 0 || !(repository?.remote ?? repository?.clonedFrom)) return [];
  const counts = await gitIn(context.vault, context.env)(["diff-index", "--numstat", "-z", "HEAD", "--", ...paths]);
  return counts.split("\0").flatMap((entry) => /^\d+\t[1-9]\d*\t(.+)/s.exec(entry)?.[1] ?? []);
}

/** A file that we wrote counts only if it is as we left it. What vanished or was emptied is for `sync` to judge. */
export async function ourWrites(
  context: Context,
  changes: Change[],
  uncommitted: Uncommitted[],
): Promise<Uncommitted[]> {
  const { vault } = context;
  const effects = effectsOf(changes);
  const started = [...effects].flatMap(([path, { isStarted }]) => (isStarted ? path : []));
  const restarted = await findRestarted(context, started, uncommitted);
  keepRestarted(context, restarted);
  return uncommitted.filter(({ path }) => {
    const effect = effects.get(path);
    return effect && !restarted.includes(path) && !(effect.isFilled && hasLostText(vault, path));
  });
}
