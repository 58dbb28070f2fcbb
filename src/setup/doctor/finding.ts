import type { Context } from "../../config/context.js";

export interface Finding {
  /** A `note` is worth knowing; a `problem` breaks something. */
  level: "ok" | "note" | "problem";
  detail: string;
  /** How to mend it by hand. */
  mend?: string;
  /** Only where it can lose nothing and cost nothing. */
  fix?(): unknown;
}

export type Check = (context: Context) => Finding[] | Promise<Finding[]>;

export const ok = (detail: string): Finding[] => [{ level: "ok", detail }];
