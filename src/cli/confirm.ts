import { MementoError } from "../core/errors.js";

export const hasTerminal = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

/** Without a terminal, nothing is asked and the answer is false. Ctrl-C is no answer, and stops the command. */
export async function confirm(question: string, initialValue = true): Promise<boolean> {
  if (!hasTerminal()) return false;
  const prompts = await import("@clack/prompts");
  const answer = await prompts.confirm({ message: question, initialValue, output: process.stderr });
  if (prompts.isCancel(answer)) throw new MementoError("cancelled", "Stopped", "Nothing more was changed.");
  return answer;
}
