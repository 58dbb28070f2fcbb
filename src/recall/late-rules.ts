import type { Context } from "../config/context.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { standingRules } from "./briefing-notes.js";
import { nameOf } from "./frame.js";
import { type PromptAnswer, type PromptRequest, withinBudget } from "./notes-for-prompt.js";

/** A rule that the briefing lacked, because it was not yet written or indexed or had no room, follows on a prompt. */
export function withLateRules(
  context: Context,
  indexedVaults: IndexedVault[],
  request: PromptRequest,
  answer: PromptAnswer,
): PromptAnswer {
  const given = answer.considered.filter(({ verdict }) => verdict === "injected");
  const late = indexedVaults
    .flatMap((indexed) => standingRules(indexed, request.place))
    .filter((rule) => !request.seen.has(nameOf(rule)) && !given.some((entry) => nameOf(entry) === nameOf(rule)))
    .map((rule) => ({ ...rule, isBrief: true, isRule: true }));
  if (late.length === 0) return answer;
  const names = new Set(late.map(nameOf));
  const others = answer.considered.filter((entry) => !given.includes(entry) && !names.has(nameOf(entry)));
  const whole = withinBudget(context, [...given, ...late, ...others], request);
  return whole.text ? { ...answer, ...whole } : answer;
}
