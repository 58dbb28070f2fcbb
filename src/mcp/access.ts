import type { Context } from "../config/context.js";
import { isExcluded, type OffReason, whyOff } from "../config/off-switches.js";
import { isUnreadable, requireReadableSettings } from "../config/unreadable.js";
import { MementoError } from "../core/errors.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { withMainCheckouts } from "../queue/session-checkouts.js";
import { asAgent, workingFolder } from "./tool.js";

const REFUSALS: Record<OffReason, [cause: string, hint: string]> = {
  excluded: ["Memento is off here: the folder is in the user's `exclude` setting", "Go on without it."],
  disabled: ["Memento is off for this session: MEMENTO_DISABLE is set", "Go on without it."],
  worker: ["Memento is off in its own model calls", "Go on without it."],
  paused: ["Nothing is saved while Memento is paused", "The user can run `memento resume`."],
};

/** An argument may take a project's name or its folder. It passes if it was given the folder. */
export const isFolder = (project: string | undefined): project is string =>
  project !== undefined && /^(?:\/|(?:~|\.\.?)(?:\/|$))/.test(project);

/** The server's own folder always counts: the conversation is there, whatever `paths` a call names. */
export function whyOffHere(context: Context, ...paths: (string | undefined)[]): OffReason | undefined {
  const named = [undefined, ...paths.filter(Boolean)].map((path) => workingFolder(context, path));
  const places = withMainCheckouts(context.folders, context.env.CLAUDE_CODE_SESSION_ID, named);
  const off = whyOff(context, ...places);
  // A pause leaves reading on, so it must not hide an exclusion.
  return off === "paused" && places.some((place) => isExcluded(context, place)) ? "excluded" : off;
}

function refuse({ settings }: Context, off: OffReason): never {
  if (off === "excluded" && isUnreadable(settings, "exclude")) requireReadableSettings(settings);
  throw new MementoError("bad-input", ...REFUSALS[off]);
}

/** A pause stops what Memento keeps and volunteers. What an agent asks for is still answered. */
export function forReading(context: Context, ...paths: (string | undefined)[]): Context {
  const off = whyOffHere(context, ...paths);
  return off && off !== "paused" ? refuse(context, off) : asAgent(context);
}

export function forWriting(context: Context, ...paths: (string | undefined)[]): Context {
  const off = whyOffHere(context, ...paths);
  return off ? refuse(context, off) : asAgent(context);
}

/** What cannot fit in a note is refused before any time goes into redacting it. */
export function requireNoteSize(input: object): void {
  const texts = Object.values(input).flat().map(String);
  if (texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) > LIMITS.noteBytes)
    throw tooLarge("The text", LIMITS.noteBytes, "Split it. Nothing was saved.");
}
