import { chooseTarget, linkName } from "../search/link-graph.js";
import { withoutSuccessor } from "../vault/beliefs.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { findLinkPlaces, linkTarget, WIKILINK } from "../vault/links.js";
import { parseNote } from "../vault/note.js";
import { idOf, isTrashed, nameKey } from "../vault/paths.js";
import { setProperties } from "../vault/set-properties.js";
import { cutOut, FORGOTTEN, lettersOf, type MarkFinder, markOf, type Span } from "../vault/text-marks.js";
import { nameHash, type Tombstone } from "../vault/tombstones.js";
import type { VaultFiles } from "./vault-files.js";

const MARKDOWN_LINK = /!?\[[^\]\n]{0,500}\]\([^\n]{1,1000}?\)|^ {0,3}\[[^\]\n]{1,200}\]: .*/gm;
const UNMISTAKABLE_WORDS = 5;
const BARE_ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\0[ \t]*(?:\r?\n|$)/gm;

/** This class knows which links lead to a note that stays. A newer note may have a forgotten note's name. */
export class LiveNotes {
  private readonly byName = new Map<string, Map<string, string>>();
  private titles: Set<string> | undefined;

  constructor(
    private readonly files: VaultFiles,
    private readonly removed: Set<string>,
  ) {
    for (const path of files.paths.filter((candidate) => this.stays(candidate)))
      this.byName.set(linkName(path), (this.byName.get(linkName(path)) ?? new Map()).set(nameKey(idOf(path)), path));
  }

  hasFile(target: string, from: string): boolean {
    const named = this.byName.get(linkName(target));
    return named !== undefined && chooseTarget(target.replace(/^\/+/, ""), from, named) !== null;
  }

  hasTitle(title: string): boolean {
    this.titles ??= new Set(this.files.all().flatMap((note) => (this.stays(note.path) ? lettersOf(note.title) : [])));
    return this.titles.has(lettersOf(title));
  }

  private stays(path: string): boolean {
    return !this.removed.has(path) && !isTrashed(path);
  }
}

type IsDead = (target: string) => boolean;

/** A link in the file `from` is dead if it names a forgotten note by its file name or its title. */
export function deadLinks(tombstones: Tombstone[]): (from: string, live: LiveNotes) => IsDead {
  const notes = tombstones.flatMap((tombstone) => tombstone.notes);
  const names = new Set(notes.map(({ name }) => name));
  const titles = new Set(notes.flatMap(({ title }) => title ?? []));
  return (from, live) => (target) =>
    !live.hasFile(target, from) &&
    (names.has(nameHash(target)) || (titles.has(markOf(target) ?? "") && !live.hasTitle(target)));
}

/** These properties would otherwise go on referring to a note that is gone. */
function withoutRelations(text: string, isDead: IsDead): string {
  const note = parseNote("", text);
  if (note.problem) return text;
  const without = (targets: string[]): string[] | null | undefined => {
    const kept = targets.filter((target) => !isDead(target)).map((target) => `[[${target}]]`);
    return kept.length === targets.length ? undefined : kept.length > 0 ? kept : null;
  };
  const changes = { supersedes: without(note.supersedes), "conflicts-with": without(note.conflictsWith) };
  const rest = Object.values(changes).some((value) => value !== undefined) ? setProperties(text, changes) : text;
  return note.supersededBy && isDead(note.supersededBy) ? withoutSuccessor(rest, "was forgotten") : rest;
}

/** memento-vault lists a pattern's sources without brackets. */
function withoutBareSources(frontmatter: string, isDead: IsDead): string {
  return frontmatter.replace(/(?<=^synthesized_from:).*(?:\r?\n[ \t]*- .*)*/m, (list) =>
    list.replace(/[^\s,[\]"']+/g, (name) => (isDead(name) ? FORGOTTEN : name)),
  );
}

/**
 * A list item that is only a dead link is removed. Elsewhere, including a pattern's sources, `FORGOTTEN` replaces the
 * link.
 */
export function withoutLinks(text: string, isDead: IsDead): string {
  const related = /^(?:supersedes|superseded-by|conflicts-with):/im.test(text) ? withoutRelations(text, isDead) : text;
  const hasDeadAddress = (link: string): boolean =>
    findLinkPlaces(link).some(({ kind, target }) => kind === "markdown" && /\.md$/i.test(target) && isDead(target));
  const cut = (part: string, mark: string): string =>
    part
      .replace(WIKILINK, (link) => (isDead(linkTarget(link)) ? mark : link))
      .replace(MARKDOWN_LINK, (link) => (hasDeadAddress(link) ? mark : link));
  const bodyStart = findFrontmatter(related)?.bodyStart ?? 0;
  const [head, body] = [related.slice(0, bodyStart), related.slice(bodyStart)];
  const cutBody = body.includes("\0")
    ? cut(body, FORGOTTEN)
    : cut(body, "\0").replace(BARE_ITEM, "").replaceAll("\0", FORGOTTEN);
  return withoutBareSources(cut(head, FORGOTTEN), isDead) + cutBody;
}

/** A script without spaces has about two letters to a word. */
const countWords = (text: string): number =>
  text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\S+/gu)?.length ?? 0;

/**
 * Titles and quotes are cut out of a file's prose and property values. The remaining links stay whole. Anyone may write
 * the same few words, so a short phrase is cut only from lines that pass `isOurs`.
 */
export function withoutPhrases(text: string, phrases: MarkFinder, isOurs: (line: string) => boolean): string {
  const cut = (part: string): string => {
    const lineUpTo = (end: number): string => part.slice(part.lastIndexOf("\n", end - 1) + 1, end);
    const found = phrases
      .find(part)
      .filter(([from, to]) => countWords(part.slice(from, to)) >= UNMISTAKABLE_WORDS || isOurs(lineUpTo(to)));
    const links = found.length > 0 ? findLinkPlaces(part) : [];
    const isInLink = ([from, to]: Span): boolean => links.some(({ start, end }) => from < end && to > start);
    return cutOut(
      part,
      found.filter((span) => !isInLink(span)),
    );
  };
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const [head, body] = [text.slice(0, bodyStart), cut(text.slice(bodyStart))];
  const cutHead = head.replace(/^([\w-]+:|\s*- )(.*)/gm, (_, key: string, value: string) => key + cut(value));
  const isSpoilt = cutHead !== head && parseFrontmatter(cutHead).problem !== parseFrontmatter(head).problem;
  return (isSpoilt ? head : cutHead) + body;
}
