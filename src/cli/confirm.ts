export const hasTerminal = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

/** Without a terminal, nothing is asked and the answer is false. */
export async function confirm(question: string, initialValue = true): Promise<boolean> {
  if (!hasTerminal()) return false;
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: question, initialValue, output: process.stderr })) === true;
}
