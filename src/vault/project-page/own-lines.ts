import { fingerprint } from "../../core/fingerprint.js";

/*
 * The page itself records which lines Memento derived, as hashes in an attribute that no reader sees. Any machine can
 * thus replace those lines, and knows every other line for the person's. A merge keeps both sides' records.
 */

const NOTICE = "Memento keeps the lists on this page current, and leaves what you write as it is.";
export const LOG_START = "<details><summary>Every session, with its id</summary><pre>";
export const LOG_END = "</pre></details>";
const RECORD = /<small data-lines="([\w ]*)">/g;

/** A link's target is left out, since renaming a note rewrites it. */
const hashOf = (line: string): string => fingerprint(line.trimEnd().replace(/\[\[[^[\]|]*\|/g, "[[")).slice(0, 7);

export const countNotices = (text: string): number => [...text.matchAll(RECORD)].length;

export const isNotice = (line: string): boolean => line.trim().replace(RECORD, "") === `${NOTICE}</small>`;

/** These lines are the same on every page. */
export const isFrame = (line: string): boolean => [LOG_START, LOG_END].includes(line.trim()) || isNotice(line);

export class OwnLines {
  private readonly before: Set<string>;
  private readonly now = new Set<string>();

  constructor(text: string) {
    this.before = new Set([...text.matchAll(RECORD)].flatMap(([, hashes = ""]) => hashes.split(" ")));
  }

  get isEmpty(): boolean {
    return this.before.size === 0;
  }

  /** This says whether Memento wrote the line as the page had it. */
  had(line: string): boolean {
    return line.startsWith("- ") && this.before.has(hashOf(line));
  }

  add(line: string): string {
    this.now.add(hashOf(line));
    return line;
  }

  notice(): string {
    return `<small data-lines="${[...this.now].sort().join(" ")}">${NOTICE}</small>`;
  }
}

/** The daily logs hold the folded lines too. Without them, indexing a page costs the same at any age. */
export function withoutFoldedLines(text: string): string {
  const [visible = "", ...logs] = text
    .replace(RECORD, "<small>")
    .replaceAll(`<small>${NOTICE}</small>`, "")
    .split(LOG_START);
  const after = (log: string): string => {
    const end = log.indexOf(LOG_END);
    // A private passage may begin among the lines.
    return end < 0 || log.lastIndexOf("<", end - 1) >= 0 ? log : log.slice(end + LOG_END.length);
  };
  return visible + logs.map(after).join("");
}
