import type { Context } from "../../config/context.js";
import { type Applied, buryAndApply } from "./apply.js";
import { type ForgetPlan, planForget } from "./plan.js";

export const forget = (context: Context, { tombstone, files }: ForgetPlan): Promise<Applied> =>
  buryAndApply(context, tombstone, files);

/** For a caller that has asked already. */
export async function forgetNote(context: Context, reference: string): Promise<Applied> {
  return forget(context, await planForget(context, { note: reference }));
}
