import { changesTo } from "../checkout/changes.js";
import type { Checkout, View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { type Fact, holdsIn, SHORT_COMMIT } from "../checkout/facts.js";

/** This property says what the checkout that last set or cleared a note's mark had seen. */
export const VERIFIED_AT = "verified-at";

/** The time comes first, so that a merge of two can keep the later. */
export function formatVerifiedAt({ history }: View, isUncommitted: boolean): string {
  const parts = [
    new Date().toISOString(),
    history?.tip.slice(0, SHORT_COMMIT),
    (isUncommitted || !history) && "uncommitted",
  ];
  return parts.filter(Boolean).join(" ");
}

export function parseVerifiedAt(
  value: unknown,
): { written: string; time: number; commit?: string; isUncommitted: boolean } | undefined {
  const [written, time = "", commit, uncommitted] =
    /^(\d\S+Z)(?: ([\da-f]{7,64}))?( uncommitted)?$/.exec(String(value)) ?? [];
  return written ? { written, time: Date.parse(time), commit, isUncommitted: uncommitted !== undefined } : undefined;
}

interface Standpoint {
  checkout: Checkout;
  view: View;
  memory: CheckoutState;
}

/**
 * A checkout may overrule a note's verdict only if it knows at least as much as the checkout that gave it. Otherwise
 * two machines at different commits would set and clear the mark in turns.
 */
export function mayOverrule(verifiedAt: unknown, facts: Fact[], { checkout, view, memory }: Standpoint): boolean {
  const parsed = parseVerifiedAt(verifiedAt);
  if (!parsed) return true;
  const { written, time, commit, isUncommitted } = parsed;
  const { history } = view;
  const hasIt = (tip?: string): boolean => Boolean(commit && tip && history?.commits.contains(tip, commit));
  if (!isUncommitted && hasIt(history?.tip)) return true;
  const ourBranch = memory.verdicts[written];
  if (ourBranch !== undefined && (ourBranch === view.branch || !checkout.hasBranch(ourBranch))) {
    // A commit that the remote has is yet to be pulled. Any other was taken back.
    if (hasIt(history?.tip) || !hasIt(checkout.remoteTip(view.branch))) return true;
  }
  return facts.some((fact) =>
    [...changesTo(view, fact, time)].some(
      (change) => change.commit && holdsIn(change.before, fact) !== holdsIn(change.after, fact),
    ),
  );
}
