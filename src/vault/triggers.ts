import { isObject } from "../core/files.js";
import { oneLine } from "../core/text.js";

/** A note's triggers say when it applies. They are only ever compared with text, and never run. */
export interface Triggers {
  /** A rule for how to work is given at every start in its project. */
  always: boolean;
  /** A cue is how someone who does not know the note would ask. */
  cues: string[];
  /** A shell command matches if it begins with one of these. */
  onCommand: string[];
  /** These are globs, relative to the repository. A bare name matches in any folder. */
  onEdit: string[];
  /** A failure matches if it holds one of these literally. */
  onError: string[];
}

/** Hooks compare every trigger of a project, so a note gets no more than this, whatever its file says. */
export const TRIGGER_LIMITS = { items: 12, chars: 200 };

/** A single text is one item, since a command or an error may hold commas. */
function itemsOf(value: unknown): string[] {
  // YAML reads an unquoted `Error: refused` as a map.
  const written = [value]
    .flat()
    .flatMap((item) => (isObject(item) ? Object.entries(item).map((pair) => pair.join(": ")) : item));
  const texts = written.flatMap((item) => (typeof item === "string" ? oneLine(item) : []));
  const usable = texts.filter((text) => text && text !== "null" && text !== "~" && text.length <= TRIGGER_LIMITS.chars);
  return [...new Set(usable)].slice(0, TRIGGER_LIMITS.items);
}

/** A person may spell a property as a draft does, with an underscore. */
export function readTriggers(properties: Record<string, unknown>): Triggers {
  const on = (event: string): string[] => itemsOf(properties[`on-${event}`] ?? properties[`on_${event}`]);
  return {
    always: /^(?:true|yes)$/i.test(String(properties.always)),
    cues: itemsOf(properties.cues),
    // A command matches by its beginning anyway, so a closing `*` adds nothing. Nor does a shell's prompt.
    onCommand: on("command").flatMap((command) => command.replace(/^\$ | ?\*$/g, "") || []),
    onEdit: on("edit"),
    onError: on("error"),
  };
}
