import { statSync } from "node:fs";
import { join } from "node:path";
import { isObject } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { problemText } from "../core/problem-text.js";
import { redact } from "../core/redact/redact.js";
import { oneLine } from "../core/text.js";
import { AUTO_MEMORY_INDEX } from "../llm/auto-memory-folder.js";
import type { Draft } from "../vault/draft.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { findFrontmatter, readPropertyLines } from "../vault/frontmatter-block.js";
import { maskCode } from "../vault/markdown-code.js";
import { readNoteText } from "../vault/note.js";
import { listNotePaths, stemOf } from "../vault/paths.js";

export interface Memory {
  /** This is the file's path in its folder. A section of the index adds `#` and its heading. */
  origin: string;
  /** Other memories link to it by these names. */
  names: string[];
  title: string;
  body: string;
  type: Draft["type"];
  time: number;
  /** Claude Code names the session that first wrote the file. */
  sessionId?: string;
}

/** What the user told Claude is a decision, and a pointer to an outside system is a tool. */
const NOTE_TYPES = new Map<unknown, Draft["type"]>([
  ["feedback", "decision"],
  ["reference", "tool"],
]);
const HEADING = /^#{1,2}[ \t]+.*/gm;
const LINKED_FILE = /\]\((?:\.\/)?([^)\n]+\.md)\)/;

const LINK_ITEM = /^\s*(?:[-*+]|\d+\.)\s+[*_]*\[/;
const FILE_NAME = /[^\s`()[\]]+\.md\b/g;

const textOf = (value: unknown): string => (typeof value === "string" ? oneLine(value) : "");
const withoutHashes = (heading: string): string => oneLine(heading.replace(/^#+/, ""));

/** A note's own headings are Memento's, so any other would be escaped and show its hashes. */
function withBoldHeadings(body: string): string {
  const masked = maskCode(body);
  const bold = (line: string, at: number): string => (masked[at] === "#" ? `**${withoutHashes(line)}**` : line);
  return body.replace(/^#{1,6}[ \t]+\S.*/gm, bold);
}

/** To YAML, the rest of "Fixed in PR #42" is a comment. */
function descriptionIn(text: string, parsed: unknown): string {
  const line = textOf(readPropertyLines(findFrontmatter(text)?.source ?? "").description);
  return line.startsWith(`${textOf(parsed)} #`) ? line : textOf(parsed);
}

export const versionOf = ({ title, body }: Memory): string => `v1-${fingerprint(`${title}\n${body}`)}`;

/** A file states one fact, and its description is the claim. Older ones are a topic's notes below a heading. */
function fromFile(path: string, text: string, time: number): Memory {
  const { properties, body: written } = parseFrontmatter(text);
  const body = redact(written);
  const { name, metadata } = properties;
  const description = descriptionIn(text, properties.description);
  const about = { ...properties, ...(isObject(metadata) && metadata) };
  const [heading = ""] = /^# .*/.exec(body.trimStart()) ?? [];
  return {
    origin: path,
    names: [stemOf(path), textOf(name)],
    title: description || withoutHashes(heading) || textOf(name) || stemOf(path).replace(/[-_]+/g, " "),
    body: withBoldHeadings(body.trimStart().slice(heading.length).trim()) || description,
    type: NOTE_TYPES.get(about.type),
    time,
    sessionId: /^[\w-]{8,80}$/.exec(textOf(about.originSessionId))?.[0],
  };
}

/** The index should only point to files, but facts get written into it too. Each section of those is one memory. */
function fromIndex(text: string, files: string[], time: number): Memory[] {
  // A private passage may run over several sections.
  const body = redact(parseFrontmatter(text).body);
  const starts = [0, ...[...maskCode(body).matchAll(HEADING)].map(({ index }) => index).filter(Boolean)];
  const isPointer = (line: string): boolean =>
    LINK_ITEM.test(line) && files.includes(LINKED_FILE.exec(line)?.[1] ?? "");
  const namesFile = (line: string): boolean => line.match(FILE_NAME)?.some((name) => files.includes(name)) ?? false;
  const sections = new Map<string, string[]>();
  for (const [at, start] of starts.entries()) {
    const lines = body.slice(start, starts[at + 1]).split("\n");
    const heading = /^#{1,2}[ \t]/.test(lines[0] ?? "") ? withoutHashes(lines.shift() ?? "") : "";
    const facts = lines.filter((line) => !isPointer(line));
    // Such a section lists the other files in words of its own.
    if (facts.every((line) => line.trim() === "" || namesFile(line))) continue;
    sections.set(heading, [...(sections.get(heading) ?? []), ...facts]);
  }
  return [...sections].map(([heading, lines]) => ({
    origin: `${AUTO_MEMORY_INDEX}#${heading}`,
    names: [],
    title: heading || "What Claude Code remembered",
    body: withBoldHeadings(lines.join("\n").trim()),
    type: undefined,
    time,
  }));
}

/** A file that cannot be read is reported, and does not stop the others. */
export function readMemories(folder: string): { memories: Memory[]; problems: string[] } {
  const files = listNotePaths(folder).sort();
  const problems: string[] = [];
  const memories = files.flatMap((path) => {
    try {
      const text = readNoteText(folder, path).replace(/\r\n?/g, "\n");
      // A file from a clock that ran ahead must not look newer than everything that follows.
      const time = Math.min(statSync(join(folder, path)).mtimeMs, Date.now());
      return path === AUTO_MEMORY_INDEX ? fromIndex(text, files, time) : fromFile(path, text, time);
    } catch (error) {
      problems.push(`${join(folder, path)}: ${problemText(error)}`);
      return [];
    }
  });
  return { memories: memories.filter(({ body }) => body !== ""), problems };
}
