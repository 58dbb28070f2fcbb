export type ErrorCode =
  | "bad-input"
  | "busy"
  | "cancelled"
  | "conflict"
  | "daily-cap"
  | "download"
  | "git"
  | "model"
  | "newer-format"
  | "no-backend"
  | "no-vault"
  | "not-found"
  | "other-route"
  | "outside-vault"
  | "postgres"
  | "qmd"
  | "read-only"
  | "settings"
  | "sync"
  | "too-large";

/** This is a failure that we expect. The message is its cause, and the hint is the next step. */
export class MementoError extends Error {
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, cause?: unknown) {
    super(message, { cause });
    this.name = "MementoError";
    this.code = code;
    this.hint = hint;
  }
}

/** The code is our own, or the system's (`ENOENT`). */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export const RUN_DOCTOR = "Run `memento doctor`.";

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: "Free some disk space and try again.",
  EACCES: "Check the permissions of that path.",
  EPERM: "Check the permissions of that path.",
  EROFS: "Choose a folder that can be written to.",
};

/** The description is one line for a person, with the cause and then the next step. */
export function describeError(error: unknown, tidy = (cause: string): string => cause): string {
  const cause = tidy(error instanceof Error ? error.message : String(error))
    .replace(/\s+/g, " ")
    .trim();
  const hint = error instanceof MementoError ? error.hint : (SYSTEM_HINTS[errorCode(error) ?? ""] ?? RUN_DOCTOR);
  return `${cause.replace(/\.$/, "")}. ${hint}`;
}

export function newerFormatError(what: string): MementoError {
  return new MementoError("newer-format", `${what} was written by a newer Memento`, "Upgrade Memento to use it.");
}
