import type { Settings } from "../config/settings.js";
import { MementoError } from "../core/errors.js";
import type { Ledger } from "../queue/ledger.js";
import type { Model, ModelRequest } from "./model.js";
import { dollars, estimateCost } from "./prices.js";
import { restoreTags } from "./restore-tags.js";

/** The rest of each cap is left to the sessions of the day. */
const IMPORT_SHARE = 0.75;

type Caps = Pick<Settings, "daily_call_limit" | "daily_cost_limit_usd">;

/** An import may use only a share of the daily caps. A cap of one call is not shared. */
export const importCaps = ({ daily_call_limit: calls, daily_cost_limit_usd: usd }: Caps): Caps => ({
  daily_call_limit: Math.max(Math.min(calls, 1), Math.floor(calls * IMPORT_SHARE)),
  daily_cost_limit_usd: usd * IMPORT_SHARE,
});

/** The result is undefined when no cap blocks another call for an import. */
export function importCapReached(ledger: Ledger, settings: Caps): MementoError | undefined {
  if (!capReached(ledger, importCaps(settings))) return undefined;
  return (
    capReached(ledger, settings) ??
    new MementoError(
      "daily-cap",
      "The rest of today's cap is left to live sessions",
      "The import goes on tomorrow, or raise daily_call_limit and daily_cost_limit_usd.",
    )
  );
}

/** The result is undefined when no daily cap blocks another call. */
export function capReached(ledger: Ledger, { daily_call_limit, daily_cost_limit_usd }: Caps): MementoError | undefined {
  const { calls, usd } = ledger.spentToday();
  const reached = (what: string, setting: string): MementoError =>
    new MementoError("daily-cap", `Today's cap of ${what} is reached`, `Jobs wait for tomorrow, or raise ${setting}.`);
  if (calls >= daily_call_limit) return reached(`${daily_call_limit} model calls`, "daily_call_limit");
  return usd >= daily_cost_limit_usd ? reached(dollars(daily_cost_limit_usd), "daily_cost_limit_usd") : undefined;
}

/** Every model call goes through here, so that it obeys the daily caps and enters the ledger. */
export async function askWithinCaps(
  model: Model,
  request: ModelRequest,
  ledger: Ledger,
  settings: Settings,
): Promise<unknown> {
  const cap = capReached(ledger, settings);
  if (cap) throw cap;
  const call = ledger.startCall(
    model.backend,
    model.name,
    estimateCost(model.name, request.system.length + request.prompt.length),
  );
  const result = await model.ask(request);
  if (result.usd !== undefined && result.usd >= 0) ledger.settleCall(call, result.usd);
  if ("failure" in result) throw new MementoError("model", result.failure, result.hint);
  return restoreTags(result.answer);
}
