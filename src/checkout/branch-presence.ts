import type { Context } from "../config/context.js";
import { isTrunk } from "../vault/branch-names.js";
import type { Project } from "../vault/project.js";
import { Checkout } from "./checkout.js";
import { mayRead } from "./readable.js";

/**
 * The result is undefined for the trunk, and where there is no repository to ask. A branch that is checked out is still
 * worked on, and one whose commits are all the trunk's own may simply have none yet.
 */
export function branchFate(
  context: Context,
  { root, mainRoot = root }: Project,
  branch: string | undefined,
): "present" | "merged" | "absent" | undefined {
  const folder = [root, mainRoot].find((one) => mayRead(context, one));
  if (!folder || !branch || isTrunk(branch)) return undefined;
  try {
    const checkout = new Checkout(folder, context.env);
    if (!checkout.repository) return undefined;
    if (!checkout.hasBranch(branch)) return "absent";
    const { branch: home, history } = checkout.homeOf(branch);
    if (home === branch || !history) return "present";
    const tip = history.commits.find(`refs/heads/${branch}`)?.id ?? checkout.remoteTip(branch);
    const own = history.commits.git.lines("rev-list", ["--first-parent", "-1000", history.tip, "--"]);
    return tip && !own.includes(tip) ? "merged" : "present";
  } catch {
    return undefined;
  }
}
