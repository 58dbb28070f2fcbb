import type { Context } from "../config/context.js";
import type { InstallRecord } from "../config/install-record.js";

/**
 * A plan says what `install` or `uninstall` will do. It is worked out in full before anything changes, and so serves as
 * the dry run.
 */
export interface Plan {
  steps: { description: string; run(): unknown }[];
  /** Remarks say what is left as it is, or is up to the user. */
  remarks: string[];
  /** This says why the steps will not be enough. They are still taken, and the command fails. */
  undone?: string;
}

/** Each part of an install's plan works with the same planner. */
export interface Planner {
  context: Context;
  record: InstallRecord;
  short(path: string): string;
  step(description: string, run: () => unknown): void;
  remark(text: string): void;
  leaveUndone(why: string): void;
}

export async function carryOut({ steps }: Plan, onDone: (description: string) => void = () => {}): Promise<void> {
  for (const step of steps) {
    await step.run();
    onDone(step.description);
  }
}
