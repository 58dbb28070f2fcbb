import { escapeRegExp } from "../../checkout/identifiers.js";
import { MementoError } from "../../core/errors.js";
import { isObject } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { oneLine } from "../../core/text.js";
import { parseDraft } from "../../vault/draft.js";
import type { Note } from "../../vault/note.js";
import { type DraftTriggers, repositoryGlob } from "../../vault/trigger-properties.js";
import { TRIGGER_LIMITS } from "../../vault/triggers.js";
import type { Sources } from "../invented-literals.js";

/** A model is asked for three of a kind, and is allowed a few more. */
const MOST_ITEMS = 5;
/** A shorter text is part of too many unrelated failures. */
const LEAST_ERROR_CHARS = 5;
/** A rule that was said in words names no command, so a few plain words need no source. They are never run. */
const PLAIN_COMMAND = /^\w[\w-]*(?: [\w-]+){0,3}$/;
const WILDCARD = /[*?]+|\{[^}]*\}|\[[^\]]*\]/;

function isWritten(wanted: string, { texts, repository }: Sources): boolean {
  const words = wanted.split(" ");
  const whole = new RegExp(`(?<![\\w-])${words.map(escapeRegExp).join("\\s+")}(?![\\w-])`, "i");
  if (texts.some((text) => whole.test(text))) return true;
  const [longest = ""] = words.toSorted((a, b) => b.length - a.length);
  return repository?.filesWith(longest).some(({ text }) => whole.test(text)) ?? false;
}

/** A glob is known if its literal pieces lie, in order, in one path that the sources name. */
function isKnownGlob(glob: string, { texts, repository }: Sources): boolean {
  const pieces = glob
    .replaceAll("**/", "*")
    .split(WILDCARD)
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece));
  const fits = (path: string): boolean => {
    let from = 0;
    return pieces.every((piece) => {
      const at = path.indexOf(piece, from);
      from = at + piece.length;
      return at >= 0;
    });
  };
  const isIn = (text: string): boolean => fits(text) && (glob.includes(" ") || text.split(/\s+/).some(fits));
  return pieces.length > 0 && (texts.some(isIn) || (repository?.paths().some(fits) ?? false));
}

/** What a model made up is dropped, and the rest is redacted. Only the person's own word makes a standing rule. */
export function groundedTriggers(proposed: DraftTriggers, sources: Sources, isPersonsWord: boolean): DraftTriggers {
  const usable = (items: string[] = []): string[] =>
    items
      .map((item) => oneLine(redact(item)))
      .filter((item) => /[\p{L}\p{N}]/u.test(item) && item.length <= TRIGGER_LIMITS.chars)
      .slice(0, MOST_ITEMS);
  return {
    always: proposed.always === true && isPersonsWord,
    cues: proposed.cues && usable(proposed.cues),
    on_command: usable(proposed.on_command).filter(
      // Nearly every session runs git, so its name alone marks no moment.
      (command) => command !== "git" && (PLAIN_COMMAND.test(command) || isWritten(command, sources)),
    ),
    on_edit: usable(proposed.on_edit)
      .flatMap((glob) => repositoryGlob(sources.repository?.relative(glob) ?? glob) ?? [])
      .filter((glob) => isKnownGlob(glob, sources)),
    on_error: usable(proposed.on_error).filter((text) => text.length >= LEAST_ERROR_CHARS && isWritten(text, sources)),
  };
}

/**
 * The result holds the triggers of each of the notes that were asked about, in their order. `always` is only what
 * the model proposed.
 */
export function checkTriggers(answer: unknown, notes: Note[], repository?: Sources["repository"]): DraftTriggers[] {
  if (!isObject(answer) || !Array.isArray(answer.triggers))
    throw new MementoError("model", "The model's answer holds no list of triggers", "It is tried again later.");
  const entries = answer.triggers.filter(isObject);
  return notes.map((note, at) => {
    const { title, body, files, validityContext = "" } = note;
    const entry = entries.find((one) => Number(one.note) === at + 1);
    const parsed = parseDraft({ cues: [], ...entry, title, body }, { lenient: true });
    const triggers = groundedTriggers(
      "draft" in parsed ? parsed.draft : {},
      { texts: [title, body, validityContext, ...files], repository },
      true,
    );
    return { ...triggers, cues: triggers.cues ?? [] };
  });
}
