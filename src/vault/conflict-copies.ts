import { decodeText } from "../core/decode.js";
import { findFrontmatter, readPropertyLines } from "./frontmatter-block.js";
import { readNoteBytes } from "./note-file.js";
import { idOf } from "./paths.js";

/* Sync tools leave second versions beside a note. Hooks load this file, so it parses no YAML. */

const CONFLICT = "(?:[ck]onfli[ckt]|конфл[иі]кт)";
const COPY = "(?:[ck][oó]p|коп)";

/** A file with one of these endings is certainly a copy. */
const CERTAIN_ENDING = new RegExp(
  `(?:${[
    // Dropbox, Nextcloud and Obsidian Sync write "(conflicted copy …)", and Dropbox translates it.
    `\\((?=[^/]*${CONFLICT})(?=[^/]*${COPY})[^/]*\\d{4}[^/]*\\)`,
    "\\([^/()]*conflicted copy[^/]*\\)",
    // Syncthing and ownCloud add the time, and Seafile and Google Drive a mark.
    "(?:\\.sync-|_)conflict-\\d{8}-\\d{6}[^/]*",
    "\\(SFConflict [^/]*\\)",
    "\\[conflict(?: \\d+)?\\]",
  ].join("|")})(?: \\d+| ?\\(\\d+\\))?$`,
  "i",
);

/** iCloud adds a number, Google Drive one in brackets, and OneDrive the computer's name. So do people. */
const LIKELY_ENDING = /^(?: \d{1,2}| ?\(\d{1,2}\)| \(.*(?:[Cc]onflict|\d{4}-\d\d-\d\d).*\)|-[A-Z].*)$/;

/** Two files share this much of their wording when one is a copy of the other. */
const SHARED = { underOneTitle: 0.5, otherwise: 0.75 };

export const isCopyByName = (path: string): boolean => CERTAIN_ENDING.test(idOf(path));

/** `path` may be a copy of these notes, going by a name that a real note could have too. */
export function possibleOriginals(path: string): string[] {
  const [id, start] = [idOf(path), path.lastIndexOf("/") + 1];
  return [...id.matchAll(/[ (-]/g)]
    .filter(({ index }) => index > start && LIKELY_ENDING.test(id.slice(index)))
    .map(({ index }) => id.slice(0, index) + path.slice(id.length));
}

interface Gist {
  title?: string;
  session?: string;
  /** These are the pairs of adjacent words outside the frontmatter and the headings. */
  phrases: Set<string>;
}

function gistOf(text: string): Gist {
  const block = findFrontmatter(text);
  const { title, session_id: session } = readPropertyLines(block?.source ?? "");
  const body = text.slice(block?.bodyStart ?? 0);
  const words = body.replace(/^#+ .*/gm, "").match(/[\w\u00c0-\u1fff]+|[\u3040-\ud7af]/g) ?? [];
  return {
    title: title?.toString() ?? /^# +(.*\S)/.exec(body.trimStart())?.[1],
    session: session?.toString(),
    phrases: new Set(words.map((word, at) => `${words[at - 1] ?? ""} ${word}`)),
  };
}

function areVersions(first: string, second: string): boolean {
  if (first === second) return true;
  const [a, b] = [gistOf(first), gistOf(second)];
  const shared = [...a.phrases].filter((phrase) => b.phrases.has(phrase)).length;
  const sizes = [a.phrases.size, b.phrases.size];
  if (a.title !== b.title) return false;
  if (!a.title) return shared / Math.max(...sizes) >= SHARED.otherwise;
  return (!!a.session && a.session === b.session) || shared / Math.min(...sizes) >= SHARED.underOneTitle;
}

/** Where the name leaves it open, as "Python 2" does beside "Python", the two texts decide. */
export function isSyncCopy(vault: string, path: string): boolean {
  if (isCopyByName(path)) return true;
  const textOf = (file: string): string => decodeText(readNoteBytes(vault, file));
  return possibleOriginals(path).some((original) => {
    try {
      return areVersions(textOf(original), textOf(path));
    } catch {
      // Without an original that can be read, this file is the only version.
      return false;
    }
  });
}
