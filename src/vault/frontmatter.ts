import matter from "gray-matter";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";
import { type FrontmatterBlock, findFrontmatter, readPropertyLines } from "./frontmatter-block.js";

export interface ParsedText {
  /** Every scalar is a string, so `0123` and `12:30` stay as they were typed. */
  properties: Record<string, unknown>;
  body: string;
  /** This says why the block is not valid YAML, in which case it was read line by line. */
  problem?: string;
}

const parseYaml = (source: string): object =>
  (yamlValue(parseYamlDocument(source.replaceAll("\r\n", "\n"), "failsafe")) ?? {}) as object;

const engines = {
  // gray-matter's own YAML would turn `0123` into 83. It hands over the block without its last line feed.
  yaml: (source: string): object => parseYaml(`${source}\n`),
  // By default gray-matter runs a `---js` block as code.
  javascript: (): never => {
    throw new Error("frontmatter is never executed");
  },
};

/** YAML can be valid and still mislead: it takes the ` #42` of an unquoted title for a comment. */
function restoreBareText(properties: Record<string, unknown>, source: string): void {
  const lines = readPropertyLines(source);
  // The same happens to `tags: #one #two`.
  if (typeof lines.tags === "string" && /^(?:[\w/-]+,? +){0,50}#\S/.test(lines.tags)) properties.tags = lines.tags;
  const byMementoVault = "source" in lines && /^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(String(lines.date));
  for (const key of ["title", "validity-context", "branch"]) {
    const [parsed, line] = [properties[key], lines[key]];
    if (typeof line !== "string") continue;
    const lostHash = typeof parsed === "string" && line.startsWith(parsed) && /^ *#\S/.test(line.slice(parsed.length));
    const lostMore = byMementoVault && typeof parsed === "string" && !/^["'|>]/.test(line) && line.includes(parsed);
    if (typeof parsed !== "string" || lostHash || lostMore) properties[key] = line;
  }
}

/**
 * gray-matter splits and parses every usual note. It is not up to two kinds of block, which are cut out by position:
 * it leaves the rest of a closing fence such as `----` in the body, and its time is quadratic in a run of blank lines.
 */
function splitNote(text: string, { source, start, bodyStart }: FrontmatterBlock): { data: unknown; content: string } {
  const hasPlainFence = /^---\r?\n?$/.test(text.slice(start + source.length, bodyStart));
  if (hasPlainFence && !/\s{40}/.test(source)) return matter(text, { engines });
  return { data: parseYaml(source), content: text.slice(bodyStart) };
}

export function parseFrontmatter(saved: string): ParsedText {
  // Old Mac editors end lines with a carriage return alone.
  const text = saved.replace(/\r(?!\n)/g, "\n");
  const block = findFrontmatter(text);
  if (!block) return { properties: {}, body: text };
  try {
    const { data, content } = splitNote(text, block);
    if (!isObject(data)) throw new Error("expected `key: value` lines");
    restoreBareText(data, block.source);
    return { properties: data, body: content };
  } catch (error) {
    const properties = readPropertyLines(block.source);
    // Prose between two horizontal rules is part of the note.
    const body = Object.keys(properties).length > 0 ? text.slice(block.bodyStart) : text;
    return { properties, body, problem: (error as Error).message };
  }
}

/**
 * This checks text that is about to be written. The result is false without frontmatter, and broken frontmatter throws.
 */
export function hasValidFrontmatter(text: string): boolean {
  const { body, problem } = parseFrontmatter(text);
  if (body.length === text.length) return false;
  if (problem === undefined) return true;
  throw new MementoError(
    "bad-input",
    `The frontmatter is not valid YAML (${problem})`,
    "Correct it; nothing was written.",
  );
}
