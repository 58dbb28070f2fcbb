import type { Context } from "../../config/context.js";

export interface Finding {
  /** A `note` is worth knowing; a `problem` breaks something. */
  level: "ok" | "note" | "problem";
  detail: string;
  /** This says how to mend it by hand. */
  mend?: string;
  /** A fix is offered only where it can lose nothing and cost nothing. */
  fix?(): unknown;
}

export type Check = (context: Context) => Finding[] | Promise<Finding[]>;

export const ok = (detail: string): Finding[] => [{ level: "ok", detail }];
