import { type Dirent, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { MementoError } from "../core/errors.js";
import { isInside, realPath, statOf } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";

/**
 * `path` is relative to the vault, and the result is its real location. A path that leads out of the vault or into
 * git's own files is refused.
 */
export function resolveInVault(vault: string, path: string): string {
  const root = realPath(vault);
  const target = path.includes("\0") ? undefined : realPath(resolve(root, path));
  if (target === undefined || !isInside(root, target) || /\/\.git(\/|$)/i.test(target.slice(root.length))) {
    throw new MementoError(
      "outside-vault",
      `${path} leads out of the vault`,
      "Use a path, or a link, that stays inside it.",
    );
  }
  return target;
}

export const ARCHIVE = "archive/";
/** This is Obsidian's own trash folder. */
export const TRASH = ".trash";

export const isTrashed = (path: string): boolean => path.startsWith(`${TRASH}/`);

/** A briefing names a note by these five characters, which cost less than its path. */
export const shortName = (path: string): string =>
  (Number.parseInt(fingerprint(path).slice(0, 12), 16) % 36 ** 5).toString(36).padStart(5, "0");

export const idOf = (path: string): string => path.replace(/\.md$/i, "");

/**
 * The stem is the name that a wikilink uses. memento-vault could write a note called just `.md`, which is linked as
 * that.
 */
export const stemOf = (path: string): string => idOf(path.slice(path.lastIndexOf("/") + 1)) || ".md";

/** Obsidian, and most disks on macOS, tell names apart by neither case nor Unicode form. */
export const nameKey = (name: string): string => name.normalize("NFC").toLowerCase();

/** Titles are the same whatever their case, spacing and Unicode form. */
export const titleKey = (title: string): string => title.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** In a Memento vault, these paths are logs, indexes or standing files, rather than notes that claim something. */
export const isStructure = (path: string): boolean =>
  /^(?:(?:fleeting|projects|core)\/|(?:Home|memory)\.md$)/.test(path);

export const isDailyLog = (path: string): boolean => /^(?:\.trash\/)?fleeting\//.test(path);

/** The home path is where a file was before it was archived, trashed or set aside in a conflict. */
export const homePathOf = (path: string): string =>
  path
    .replace(/^\.trash\//, "")
    .replace(/^archive\/(?=[^/]+$)/, "notes/")
    .replace(/^archive\//, "")
    .replace(/(?:\.conflict-\d{8}-\d{6}(?:-\d+)?|\.trashed-\d+)+(?=\.md$)/i, "");

export const projectOfIndex = (path: string): string | undefined =>
  /^projects\/([^/]+)\.md$/.exec(homePathOf(path))?.[1];

function isNoteFile(root: string, path: string, entry: Dirent): boolean {
  if (!/\.md$/i.test(entry.name)) return false;
  if (!entry.isSymbolicLink()) return entry.isFile();
  const target = realPath(join(root, path));
  try {
    return isInside(root, target) && statOf(target)?.isFile() === true;
  } catch {
    return false;
  }
}

/** `see` is called for everything in the vault except folders and hidden entries. No link is followed. */
function walk(root: string, see: (path: string, entry: Dirent) => void): void {
  const visit = (folder: string): void => {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(join(root, folder), { withFileTypes: true });
    } catch {
      // One unreadable or vanished folder must not hide the rest.
    }
    for (const entry of entries) {
      if ((entry.name.startsWith(".") && entry.name !== ".md") || entry.name === "node_modules") continue;
      const path = folder + entry.name;
      if (entry.isDirectory()) visit(`${path}/`);
      else see(path, entry);
    }
  };
  visit("");
}

/** The paths of the Markdown files are relative to the vault. Hidden files and linked folders are left out. */
export function listNotePaths(vault: string): string[] {
  const root = realPath(vault);
  const paths: string[] = [];
  walk(root, (path, entry) => isNoteFile(root, path, entry) && paths.push(path));
  return paths;
}

/** Each symbolic link that leads out of the vault is listed with its real target. */
export function listOutwardLinks(vault: string): { path: string; target: string }[] {
  const root = realPath(vault);
  const links: { path: string; target: string }[] = [];
  walk(root, (path, entry) => entry.isSymbolicLink() && links.push({ path, target: realPath(join(root, path)) }));
  return links.filter(({ target }) => !isInside(root, target));
}
