import { isAbsolute, relative } from "node:path";
import { redact } from "../core/redact/redact.js";
import { REDACTED } from "../core/redact/span.js";
import { oneLine } from "../core/text.js";
import type { Draft } from "./draft.js";
import { parseFrontmatter } from "./frontmatter.js";
import type { Properties } from "./note-text.js";
import { setProperties } from "./set-properties.js";
import { readTriggers, type Triggers } from "./triggers.js";

export type DraftTriggers = Pick<Draft, "always" | "cues" | "on_command" | "on_edit" | "on_error">;

/** These are the properties that hold lists of triggers, in either spelling. */
export const TRIGGER_LIST = /^(?:cues|on[-_](?:command|edit|error))$/i;

const OUTSIDE_REPOSITORY = /^(?:[/\\~]|\$\{?HOME|[a-z]:)|(?:^|[/\\{,])\.\.(?:[/\\},]|$)/i;

/** The result is the glob relative to the repository, or undefined if it reaches outside. */
export function repositoryGlob(glob: string, root?: string): string | undefined {
  const inside = root && isAbsolute(glob) ? relative(root, glob) : glob.replace(/^(?:\.\/)+/, "");
  return inside && !OUTSIDE_REPOSITORY.test(inside) ? inside : undefined;
}

/** A trigger that held a secret is dropped whole, since what is left of it would match nothing. */
const withoutSecrets = (items: string[] = []): string[] =>
  items.map((item) => oneLine(redact(item))).filter((item) => !item.includes(REDACTED));

/** The properties are redacted and bounded. An empty list of cues is kept, since it says that a model was asked. */
export function triggerProperties(draft: DraftTriggers, root?: string): Properties {
  const { cues, onCommand, onEdit, onError } = readTriggers({
    cues: withoutSecrets(draft.cues),
    on_command: withoutSecrets(draft.on_command),
    on_edit: withoutSecrets(draft.on_edit).flatMap((glob) => repositoryGlob(glob, root) ?? []),
    on_error: withoutSecrets(draft.on_error),
  });
  const unlessEmpty = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  return {
    always: draft.always || undefined,
    cues: draft.cues && cues,
    "on-command": unlessEmpty(onCommand),
    "on-edit": unlessEmpty(onEdit),
    "on-error": unlessEmpty(onError),
  };
}

/** A note applies where the one that it replaces did, unless its draft says otherwise. Only the person passes on a rule. */
export function withInherited(draft: DraftTriggers, old: Triggers | undefined, isPersons: boolean): DraftTriggers {
  return {
    always: draft.always ?? (isPersons && old?.always),
    cues: draft.cues ?? (old?.cues.length ? old.cues : undefined),
    on_command: draft.on_command ?? old?.onCommand,
    on_edit: draft.on_edit ?? old?.onEdit,
    on_error: draft.on_error ?? old?.onError,
  };
}

/** A property counts even when it is empty or false, since someone has then decided so. */
export const hasTriggerProperty = (properties: Record<string, unknown>): boolean =>
  Object.keys(properties).some((key) => TRIGGER_LIST.test(key) || key.toLowerCase() === "always");

/** An emptied list stays in the note, so that no model is asked to fill it again. */
export function withoutTriggers(text: string, isUnwanted: (item: string) => boolean): string {
  if (!/^(?:cues|on[-_]\w+):/im.test(text)) return text;
  const { properties, problem } = parseFrontmatter(text);
  if (problem) return text;
  return Object.entries(properties).reduce((rest, [key, value]) => {
    const items = TRIGGER_LIST.test(key) ? [value].flat().filter((item) => typeof item === "string") : [];
    const kept = items.filter((item) => !isUnwanted(item));
    return kept.length < items.length ? setProperties(rest, { [key.toLowerCase()]: kept }) : rest;
  }, text);
}
