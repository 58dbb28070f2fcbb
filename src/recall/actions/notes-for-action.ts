import type { Context } from "../../config/context.js";
import { oneLine } from "../../core/text.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import type { Topic } from "../../search/topic.js";
import type { Answer, Considered } from "../answer.js";
import { composeAnswer } from "../compose.js";
import { nameOf, type ShownNote } from "../frame.js";
import { notesListing } from "../notes-for-file.js";
import type { Place } from "../place.js";
import { situationOf } from "../situation.js";
import { Closeness, LEAST_CLOSENESS } from "./closeness.js";
import { matchGlob } from "./globs.js";
import { commandsIn, matchesCommand } from "./shell-commands.js";
import { loadNotes, type Trigger, triggersAt } from "./triggered-notes.js";

const ACTION_CHARS = 600;
const MOST_WEIGHED = 48;
const HEADINGS = {
  read: "About the file just read:\n",
  edit: "About this edit:\n",
  command: "About this command:\n",
  error: "About this failure:\n",
};

/** `trigger` is the note's own pattern that matched. */
export type ActionNote = Considered & { trigger?: string };

export type ActionKind = keyof typeof HEADINGS;

export interface ActionRequest {
  kind: ActionKind;
  /** This is the command, the failure's text, or the file's path from the top of the project. */
  subject: string;
  place: Place;
  topic: Topic;
  seen: ReadonlySet<string>;
  now: number;
}

/** The function gives the closeness that a trigger's note needs, or undefined if the trigger does not match. */
function matcherFor({ kind, subject, place }: ActionRequest): (trigger: Trigger) => number | undefined {
  if (kind === "command") {
    const commands = commandsIn(subject);
    return ({ pattern }) => (matchesCommand(pattern, commands) ? LEAST_CLOSENESS.trigger : undefined);
  }
  if (kind === "error") {
    const text = oneLine(subject);
    return ({ pattern }) => (text.includes(pattern) ? LEAST_CLOSENESS.trigger : undefined);
  }
  const folders = new Map(place.outer?.map(({ project, path }) => [project, `${path}/`]));
  return ({ pattern, project }) => {
    const match = matchGlob(pattern, (folders.get(project) ?? "") + subject);
    return match && LEAST_CLOSENESS[match === "file" ? "trigger" : "wideGlob"];
  };
}

function triggeredNotes(indexed: IndexedVault, request: ActionRequest): (ActionNote & { bar: number })[] {
  const { kind, place, seen } = request;
  if (kind === "read") return [];
  const barOf = matcherFor(request);
  const matches = new Map<number, { bar: number; trigger: string }>();
  for (const trigger of triggersAt(indexed, place, kind)) {
    const bar = barOf(trigger);
    if (bar !== undefined && bar < (matches.get(trigger.note)?.bar ?? Infinity))
      matches.set(trigger.note, { bar, trigger: trigger.pattern });
  }
  return loadNotes(indexed, place, [...matches.keys()], MOST_WEIGHED + seen.size).map((shown) => ({
    ...shown,
    bar: 0,
    ...matches.get(shown.note.id),
    verdict: "injected",
  }));
}

/** Notes whose own trigger matches come before those that only list the file, and the closest come first. */
export function recallForAction(
  context: Context,
  indexedVaults: IndexedVault[],
  request: ActionRequest,
): Answer<ActionNote> {
  const { kind, subject, place, topic, seen, now } = request;
  const considered = new Map<string, ActionNote>();
  for (const indexed of indexedVaults) {
    const comparison = new Closeness(indexed, topic);
    const consider = (shown: ShownNote, bar: number): void => {
      if (considered.get(nameOf(shown))?.verdict === "injected") return;
      const closeness = comparison.of(shown.note);
      const verdict = closeness === undefined || closeness >= bar ? "injected" : "weak";
      considered.set(nameOf(shown), { ...shown, closeness, verdict, isBrief: true });
    };
    for (const { bar, ...shown } of triggeredNotes(indexed, request)) consider(shown, bar);
    if ((kind === "read" || kind === "edit") && topic.length > 0)
      for (const shown of notesListing([indexed], subject, place)) consider(shown, LEAST_CLOSENESS.listedFile);
  }
  const ranked = [...considered.values()].sort(
    (a, b) => Number(!a.trigger) - Number(!b.trigger) || (b.closeness ?? 0) - (a.closeness ?? 0),
  );
  const most = context.settings.tool_context_max_notes;
  // A command or its output may quote anything, so the note's own trigger stands for it.
  const situation = ({ trigger = "" }: ActionNote): string =>
    situationOf(kind, kind === "read" || kind === "edit" ? subject : trigger);
  return composeAnswer(
    ranked,
    { most, chars: ACTION_CHARS, seen, vault: context.vault, now, situation },
    HEADINGS[kind],
  );
}
