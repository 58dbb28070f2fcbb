import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../core/decode.js";
import { listFolder, unlessMissing } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { findFrontmatter } from "./frontmatter-block.js";
import { maskCode } from "./markdown-code.js";
import { resolveInVault } from "./paths.js";
import { lineEndOf } from "./sections.js";

/*
 * memory.md holds one fact a line. Each of our lines says all about itself, so that two machines merge by lines:
 *
 *   - [shop-api] Services talk gRPC, not REST. <!-- memento:1 2026-12-01T14:30:00Z weight:2 session:2b10… check:5f1c09aa -->
 */

export const SNAPSHOT_PATH = "memory.md";

const MARK_FORMAT = 1;
const OUR_HEADING = "From your sessions";
const ANY_MARK = /[ \t]*<!-- memento:\d+ [^<>\n]*-->/;
const MARK = new RegExp(`<!-- memento:${MARK_FORMAT} (\\S+) weight:(\\d) session:([\\w-]+) check:(\\w+) -->`);
const BULLET = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;

/** Unicode classes are slow to compile, so ASCII never meets them. */
const isProjectName = (name: string): boolean =>
  /[\u0080-\uffff]/.test(name)
    ? /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,199}$/u.test(name)
    : /^\w[\w.-]{0,199}$/.test(name);

/** This is a fact as we write it. `text` is one line of Markdown that is safe as it stands. */
export interface Fact {
  text: string;
  /** A fact that holds everywhere has no project. */
  project?: string;
  session: string;
  /** The fact was last stated at this time. */
  time: number;
  /** The weight says how much a session would miss the fact, from 1 to 9. */
  weight: number;
}

/** A line that the user wrote has no session, time or weight. One of ours that they changed keeps them. */
export interface SnapshotLine extends Partial<Fact> {
  /** Lines are counted from 0. */
  number: number;
  /** The text has no bullet, project or mark. */
  text: string;
  isHeading: boolean;
  /** We wrote it, and nobody has changed it since. */
  isOurs: boolean;
}

export type OurLine = SnapshotLine & Fact;
export const isOurLine = (line: SnapshotLine): line is OurLine => line.isOurs;

const checkOf = (text: string, project = ""): string => fingerprint(`${project}\n${text}`).slice(0, 8);

export function formatFact({ text, project, session, time, weight }: Fact): string {
  // Brackets at the start would be read as a project.
  const shown = text.replace(/^\[/, "\\[");
  const stamp = `${new Date(time).toISOString().slice(0, 19)}Z`;
  const mark = `memento:${MARK_FORMAT} ${stamp} weight:${weight} session:${session} check:${checkOf(shown, project)}`;
  return `- ${project ? `[${project}] ` : ""}${shown} <!-- ${mark} -->`;
}

/** The result is the file as `VaultWriter.update` sees it, and is empty when there is none. */
export function readSnapshotFile(vault: string): string {
  const bytes = unlessMissing(() => readFileSync(resolveInVault(vault, SNAPSHOT_PATH)));
  return bytes ? decodeText(bytes) : "";
}

/**
 * The returned test tells `readSnapshot` whether the vault has a project of exactly this name. "## Tools" is a topic,
 * even beside a project "tools".
 */
export function projectsOf(vault: string): (name: string) => boolean {
  let indexes: Set<string> | undefined;
  return (name) => {
    indexes ??= new Set(listFolder(join(vault, "projects")));
    return indexes.has(`${name}.md`);
  };
}

/**
 * Blank lines are skipped. A line's project is the one in brackets before it, or else the one in a heading above it. In
 * the user's own text, `[name]` and `## name` mean a project only if `isProject` knows it; `## Project: name` always
 * does.
 */
export function readSnapshot(file: string, isProject: (name: string) => boolean = () => false): SnapshotLine[] {
  const firstLine = file.slice(0, findFrontmatter(file)?.bodyStart ?? 0).split("\n").length - 1;
  const outsideCode = maskCode(file).split("\n");
  const known = (name = ""): string | undefined => (isProjectName(name) && isProject(name) ? name : undefined);
  const lines: SnapshotLine[] = [];
  let section: { level: number; project?: string } | undefined;
  for (const [number, raw] of file.split("\n").entries()) {
    if (number < firstLine || raw.trim() === "") continue;
    const level = /^#{1,6}(?=\s|$)/.exec(outsideCode[number] ?? "")?.[0].length;
    if (level) {
      const text = raw.slice(level).trim();
      const name = text.replace(/^project:\s*/i, "");
      const bare = name.replace(/^\[\[(?:projects\/)?([^|\]]*).*\]\]$/, "$1");
      const project = name !== text && isProjectName(bare) ? bare : known(bare);
      if (project || text === OUR_HEADING || level <= (section?.level ?? 0))
        section = project ? { level, project } : undefined;
      lines.push({ number, text, project: section?.project, isHeading: true, isOurs: false });
      continue;
    }
    const body = raw.replace(ANY_MARK, "").replace(BULLET, "").trim();
    const [prefix = "", name = ""] = /^\[([^\]\s]+)\] +/.exec(body) ?? [];
    const project = ANY_MARK.test(raw) && isProjectName(name) ? name : known(name);
    const text = project ? body.slice(prefix.length) : body;
    const [, stamp = "", weight, session, check] = MARK.exec(raw) ?? [];
    const time = Date.parse(stamp);
    lines.push({
      number,
      text,
      project: project ?? section?.project,
      isHeading: false,
      // To move a line under a project's heading is to change it.
      isOurs: time >= 0 && check === checkOf(text, project ?? section?.project),
      ...(time >= 0 && { session, time, weight: Number(weight) }),
    });
  }
  return lines;
}

/** Every other byte stays. */
export function withoutLines(file: string, lines: Pick<SnapshotLine, "number">[]): string {
  const numbers = new Set(lines.map(({ number }) => number));
  return file
    .split(/(?<=\n)/)
    .filter((_, number) => !numbers.has(number))
    .join("");
}

/** The fact goes at the end of our own section, which is created if it is missing. */
export function withFact(file: string, fact: Fact): string {
  const end = lineEndOf(file);
  const lines = readSnapshot(file);
  const heading = lines.findLast((line) => line.isHeading && line.text === OUR_HEADING);
  const rows = (file === "" || file.endsWith("\n") ? file : file + end).split(/(?<=\n)/);
  if (!heading) return `${rows.join("")}${file && end}## ${OUR_HEADING}${end}${end}${formatFact(fact)}${end}`;
  const next = lines.find((line) => line.isHeading && line.number > heading.number)?.number ?? Infinity;
  const last = lines.findLast((line) => line.number < next) ?? heading;
  return rows.toSpliced(last.number + 1, 0, `${last === heading ? end : ""}${formatFact(fact)}${end}`).join("");
}
