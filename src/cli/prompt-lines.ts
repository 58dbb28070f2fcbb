/** `--show-prompt` prints these lines. */
export function promptLines(prompts: { system: string; prompt: string }[]): string[] {
  return prompts.flatMap(({ system, prompt }, index) => {
    const heading = (role: string): string => `===== call ${index + 1} of ${prompts.length}: ${role} =====`;
    return [heading("system"), system, heading("user"), prompt];
  });
}
