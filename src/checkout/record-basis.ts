import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { DAY_MS } from "../core/time.js";
import type { DatedDraft } from "../vault/draft.js";
import type { Project } from "../vault/project.js";
import { unmergedProperties } from "../vault/unmerged.js";
import { reachOf, unmergedWork } from "./branch-work.js";
import { Checkout, type View } from "./checkout.js";
import { CheckoutState } from "./checkout-state.js";
import { type Fact, formatBasis, holdsIn } from "./facts.js";
import { isLocalVariable } from "./local-variable.js";
import { factsNow, factsSince, type Statement } from "./note-facts.js";
import { mayRead } from "./readable.js";
import { isSaid } from "./said.js";
import { statedFacts } from "./stated-facts.js";

const isLocal = (fact: Fact, { tree }: View): boolean =>
  fact.kind === "name" && isLocalVariable(fact.file, tree.read(fact.file) ?? "", fact.name);

function record(context: Context, drafts: DatedDraft[], root: string, branch?: string): DatedDraft[] {
  const checkout = new Checkout(root, context.env);
  const memory = new CheckoutState(context.folders, checkout);
  const isInHand = !branch || !checkout.repository || branch === checkout.repository.branch;
  const view = isInHand ? checkout.inHand() : checkout.homeOf(branch);
  const recorded = drafts.map((draft) => {
    const { title, body, validity_context: condition = "", files = [], time = Date.now() } = draft;
    const statement = { text: redact([title, condition, body].join("\n\n")), files };
    // The code that an old session saw, or a session on a deleted branch, is only in the history.
    const isCurrent = Date.now() - time < DAY_MS && (isInHand || view.branch === branch);
    const factsOf = (said: Statement): Fact[] =>
      (isCurrent ? factsNow(said, view) : factsSince(said, view, time)).filter(({ file }) => redact(file) === file);
    const stated = draft.depends_on && statedFacts(draft.depends_on.map(redact), files, view, factsOf);
    // A list of which the repository has nothing is a mistake, where an empty one is an answer.
    const isStated = stated !== undefined && (stated.length > 0 || draft.depends_on?.length === 0);
    const facts = isStated ? stated : factsOf(statement).filter((fact) => !isLocal(fact, view));
    if (facts.length === 0 && !isStated) return draft;
    for (const fact of facts) if (holdsIn(view.tree, fact)) memory.witness(view, fact);
    const homes = isStated ? facts.filter(({ kind }) => kind === "file").map(({ file }) => file) : [];
    const said = { ...statement, files: [...new Set([...files, ...homes])] };
    const unnamed = isStated ? facts.filter((fact) => !isSaid(fact, said)) : [];
    const commit = isCurrent ? view.history?.commits.find(view.history.tip) : undefined;
    const restsOn = formatBasis({ facts: facts.filter((fact) => !unnamed.includes(fact)), unnamed, isStated, commit });
    const claim = { title, always: draft.always, statedBy: draft.properties?.["stated-by"], isStated };
    const work = branch ? unmergedWork(checkout, branch, facts, reachOf(claim), time) : undefined;
    if (work && branch && view.history) memory.recordSighting(branch, { tip: view.history.tip });
    const properties = { "rests-on": restsOn, ...(work && unmergedProperties(work)), ...draft.properties };
    return { ...draft, files: said.files, properties };
  });
  memory.save();
  return recorded;
}

/**
 * The drafts gain `rests-on`. Their `files` are relative to the project. This runs git, so call it outside the vault's
 * lock. An unreadable checkout loses no note: `verify` works out later what is missing.
 */
export function withBasis(context: Context, drafts: DatedDraft[], project?: Project, branch?: string): DatedDraft[] {
  try {
    // A project that is known only by name is not the current folder.
    return project?.checkout && mayRead(context, project.root) ? record(context, drafts, project.root, branch) : drafts;
  } catch {
    return drafts;
  }
}
