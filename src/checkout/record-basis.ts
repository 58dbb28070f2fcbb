import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { DAY_MS } from "../core/time.js";
import type { DatedDraft } from "../vault/draft.js";
import type { Project } from "../vault/project.js";
import { Checkout } from "./checkout.js";
import { CheckoutState } from "./checkout-state.js";
import { formatBasis, holdsIn } from "./facts.js";
import { factsNow, factsSince } from "./note-facts.js";
import { mayRead } from "./readable.js";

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
    const found = isCurrent ? factsNow(statement, view) : factsSince(statement, view, time);
    const facts = found.filter(({ file }) => redact(file) === file);
    if (facts.length === 0) return draft;
    for (const fact of facts) if (holdsIn(view.tree, fact)) memory.witness(view, fact);
    const commit = isCurrent ? view.history?.commits.find(view.history.tip) : undefined;
    return { ...draft, properties: { "rests-on": formatBasis({ facts, commit }), ...draft.properties } };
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
