/** What `install` or `uninstall` will do. It is worked out in full before anything changes, which is also the dry run. */
export interface Plan {
  steps: { description: string; run(): unknown }[];
  /** What is left as it is, or is up to the user. */
  remarks: string[];
}

export async function carryOut({ steps }: Plan, onDone: (description: string) => void = () => {}): Promise<void> {
  for (const step of steps) {
    await step.run();
    onDone(step.description);
  }
}
