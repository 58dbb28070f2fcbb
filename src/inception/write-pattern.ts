import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { writeNotes } from "../notes/save-notes.js";
import { MAX_PATTERN_CERTAINTY } from "../vault/confirmation.js";
import type { Draft } from "../vault/draft.js";
import { MAX_TITLE_CHARS } from "../vault/draft.js";
import { linkResolver } from "../vault/link-names.js";
import { type Note, parseNote } from "../vault/note.js";
import { idOf, listNotePaths, nameKey, stemOf } from "../vault/paths.js";
import { asBodyText } from "../vault/plain-text.js";
import { projectOfNote } from "../vault/project.js";
import { addListItem } from "../vault/sections.js";
import { normaliseTags } from "../vault/tags.js";
import { triggerProperties } from "../vault/trigger-properties.js";
import type { VaultWriter } from "../vault/writer.js";
import { generatedMark, revisedPattern, type Wording } from "./pattern-text.js";
import { PATTERN_SOURCE } from "./read-patterns.js";

const DEFAULT_CERTAINTY = 2;

export interface WrittenPattern {
  path: string;
  /** These name the notes that could not be given their link. */
  problems: string[];
}

/** A link names a note by its file name, unless another file has that name too. */
export function linkNamer(vault: string): (path: string) => string {
  const uses = new Map<string, number>();
  for (const name of listNotePaths(vault).map((path) => nameKey(stemOf(path))))
    uses.set(name, (uses.get(name) ?? 0) + 1);
  return (path) => ((uses.get(nameKey(stemOf(path))) ?? 0) > 1 ? idOf(path) : stemOf(path));
}

function withLink(text: string, name: string): string {
  const isLinked = text.includes(`[[${name}]]`) || parseNote("", text).links.map(nameKey).includes(nameKey(name));
  return isLinked ? text : addListItem(text, "Related", `- [[${name}]]`);
}

/** Each source that does not link to the pattern yet lists it under Related. The result says what went wrong. */
export function addBacklinks(writer: VaultWriter, pattern: string, sources: string[]): string[] {
  const name = linkNamer(writer.context.vault)(pattern);
  return sources.flatMap((path) => {
    try {
      writer.update(path, (text) => text && withLink(text, name));
      return [];
    } catch (error) {
      return `${path} has no link to its pattern: ${describeError(error)}`;
    }
  });
}

/** A lesson of one project stays in it. One that several projects taught applies everywhere. */
function sharedProject(context: Context, sources: Note[]): string | undefined {
  const names = sources.flatMap(({ project }) => (project ? projectOfNote(context, project) : []));
  return new Set(names.map(nameKey)).size === 1 ? names[0] : undefined;
}

function wordingOf(vault: string, { title, body }: Draft): Wording {
  return {
    title: cut(oneLine(redact(title)), MAX_TITLE_CHARS),
    body: asBodyText(redact(body), linkResolver(vault)),
  };
}

const certaintyOf = ({ certainty = DEFAULT_CERTAINTY }: Draft): number => Math.min(certainty, MAX_PATTERN_CERTAINTY);

const pathsOf = (notes: Note[]): string[] => notes.map(({ path }) => path);

function linksTo(vault: string, notes: Note[]): string[] {
  const nameOf = linkNamer(vault);
  return notes.map(({ path }) => `[[${nameOf(path)}]]`);
}

function withRelated(text: string, links: string[]): string {
  const { body } = parseNote("", text);
  const missing = links.filter((link) => !body.includes(`- ${link}`));
  return missing.reduce((linked, link) => addListItem(linked, "Related", `- ${link}`), text);
}

/** The result is undefined when the very same note is there already. */
export function createPattern(writer: VaultWriter, draft: Draft, sources: Note[]): WrittenPattern | undefined {
  const { context } = writer;
  const links = linksTo(context.vault, sources);
  const project = sharedProject(context, sources);
  const { title, body, tags, cues } = draft;
  const properties = { synthesized_from: links, generated: generatedMark(wordingOf(context.vault, draft)) };
  const [saved] = writeNotes(
    writer,
    [{ title, body, tags, cues, type: "pattern", certainty: certaintyOf(draft), properties }],
    { source: PATTERN_SOURCE, project: project ? { name: project, root: context.vault } : undefined },
  );
  if (!saved?.created) return undefined;
  writer.update(saved.path, (text) => text && withRelated(text, links));
  return { path: saved.path, problems: addBacklinks(writer, saved.path, pathsOf(sources)) };
}

/** The pattern's file keeps its name, so links to it still work. */
export function refreshPattern(writer: VaultWriter, path: string, draft: Draft, sources: Note[]): WrittenPattern {
  const { context } = writer;
  const revision = {
    ...wordingOf(context.vault, draft),
    tags: normaliseTags(draft.tags ?? [], context.settings.tag_aliases),
    triggers: triggerProperties({ cues: draft.cues }),
    certainty: certaintyOf(draft),
    sources: linksTo(context.vault, sources),
    keepsProject: sharedProject(context, sources) !== undefined || sources.every(({ project }) => !project),
  };
  writer.describe(`Refresh the pattern ${idOf(path)}`);
  writer.update(path, (text) => text && withRelated(revisedPattern(text, revision), revision.sources));
  return { path, problems: addBacklinks(writer, path, pathsOf(sources)) };
}
