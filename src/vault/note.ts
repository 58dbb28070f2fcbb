import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../core/encoding.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { oneLine } from "../core/text.js";
import { parseFrontmatter } from "./frontmatter.js";
import { unquote } from "./frontmatter-block.js";
import { findLinks, linkTarget } from "./links.js";
import { maskCode } from "./markdown-code.js";
import { idOf, resolveInVault, stemOf } from "./paths.js";

/** Any Markdown file, as read. What it does not say is undefined. */
export interface Note {
  id: string;
  path: string;
  title: string;
  type?: string;
  tags: string[];
  aliases: string[];
  source?: string;
  certainty?: number;
  validityContext?: string;
  /** Link targets: a stem, a path or, from memento-vault, a title. */
  supersedes: string[];
  /** As written: a project's name or, from memento-vault, a folder. `projectOfNote` gives the name. */
  project?: string;
  branch?: string;
  files: string[];
  date?: number;
  sessionId?: string;
  /** Link targets as written, from the body and the properties. */
  links: string[];
  body: string;
  /** Why the frontmatter is not valid YAML. */
  problem?: string;
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value !== "null" && value !== "~" && oneLine(value)) || undefined;
}

function listOf(value: unknown, separator: RegExp): string[] {
  const items = typeof value === "string" ? value.replace(/^\[(?!\[)(.*)\]$/, "$1").split(separator) : [value].flat(3);
  return items.flatMap((item) => textOf(typeof item === "string" ? unquote(item.trim()) : item) ?? []);
}

/** A date with no zone is local time, as Obsidian shows it. */
function dateOf(value: unknown): number | undefined {
  const text = textOf(value)?.replace(/^\[\[|\]\]$/g, "");
  if (!text || !/\d{4}/.test(text)) return undefined;
  const time = Date.parse(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text);
  return Number.isNaN(time) ? undefined : time;
}

export function parseNote(path: string, text: string): Note {
  const { properties, body, problem } = parseFrontmatter(text);
  const prose = maskCode(body);
  const heading = /^# +\S.*/m.exec(prose);
  const opensWithHeading = heading && prose.slice(0, heading.index).trim() === "";
  const headingText = opensWithHeading ? body.slice(heading.index + 2, heading.index + heading[0].length) : undefined;
  const certainty = Number.parseInt(String(properties.certainty), 10);
  const linksOf = (value: unknown): string[] => listOf(value, /(?<=\]\]"?),/).map(linkTarget);
  const propertyText = Object.values(properties)
    .flat()
    .filter((value) => typeof value === "string");
  return {
    id: idOf(path),
    path,
    title: textOf(properties.title) ?? textOf(headingText) ?? stemOf(path),
    type: textOf(properties.type),
    tags: [...new Set(listOf(properties.tags ?? properties.tag, /[,\s]+/).map((tag) => tag.replace(/^#/, "")))],
    aliases: listOf(properties.aliases ?? properties.alias, /,/),
    source: textOf(properties.source),
    certainty: certainty >= 1 && certainty <= 5 ? certainty : undefined,
    validityContext: textOf(properties["validity-context"]),
    supersedes: linksOf(properties.supersedes),
    project: linksOf(properties.project)[0],
    branch: textOf(properties.branch),
    files: listOf(properties.files, /,/),
    date: dateOf(properties.date) ?? dateOf(properties.created),
    sessionId: textOf(properties.session_id),
    links: findLinks([prose, ...propertyText].join("\n")),
    body,
    problem,
  };
}

export function readNoteText(vault: string, path: string): string {
  const file = resolveInVault(vault, path);
  if (statSync(file).size > LIMITS.noteBytes) throw tooLarge(path, LIMITS.noteBytes, "Split it into smaller notes.");
  return decodeText(readFileSync(file));
}

export function readNote(vault: string, path: string): Note {
  return parseNote(path, readNoteText(vault, path));
}
