import { MementoError } from "./errors.js";

const MB = 1024 * 1024;

/** Each limit is stated in docs/troubleshooting.md. */
export const LIMITS = {
  transcriptBytes: 2048 * MB,
  transcriptLineBytes: 32 * MB,
  noteBytes: 5 * MB,
  stdinBytes: 10 * MB,
  yamlBytes: 256 * 1024,
  yamlDepth: 32,
  yamlAliases: 100,
} as const;

export function tooLarge(what: string, limitBytes: number, hint: string): MementoError {
  const limit = limitBytes >= MB ? `${limitBytes / MB} MB` : `${limitBytes / 1024} KB`;
  return new MementoError("too-large", `${what} is over the limit of ${limit}`, hint);
}
