import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../core/decode.js";
import { isInside, realPath, statOf, unlessMissing } from "../core/files.js";
import type { Commits } from "./commits.js";
import { memoized } from "./memoize.js";

export const MAX_SOURCE_BYTES = 4 * 2 ** 20;
const MAX_FILES_WITHOUT_GIT = 5000;
const NOT_SOURCE = /^(?:\..*|node_modules|vendor|venv|target|dist|build|__pycache__)$/;

/** These are a project's files at one moment. Paths are relative to its top folder. */
export interface Files {
  /** A folder counts too. */
  has(path: string): boolean;
  /** The result is undefined when the file is missing, binary or too large. */
  read(path: string): string | undefined;
}

export interface Tree extends Files {
  /** The files that git ignores are left out. */
  paths(): Set<string>;
  filesWith(word: string): string[];
}

export function textOf(bytes: Buffer): string | undefined {
  const text = decodeText(bytes);
  return text.includes("\0") ? undefined : text;
}

const GREP = ["-l", "-I", "-F", "--no-color", "--no-textconv", "--no-recurse-submodules"];

export function committedTree(commits: Commits, tip: string): Tree {
  return {
    ...commits.filesAt(tip),
    paths: () => commits.pathsAt(tip),
    filesWith: (word) =>
      commits.git.fields("grep", [...GREP, "-e", word, tip, "--"]).map((name) => name.slice(tip.length + 1)),
  };
}

/** The nearest files come first, since a folder without git may be a whole home folder. */
function walk(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[""], []];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES_WITHOUT_GIT) break;
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (entry.isFile()) files.push(folder + entry.name);
        else if (entry.isDirectory() && !NOT_SOURCE.test(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    } catch {
      // One unreadable folder must not hide the rest.
    }
  }
  return files;
}

/** A working tree is the files on disk. It has `commits` unless the folder has no git. */
export class WorkingTree implements Tree {
  private readonly texts = new Map<string, string | undefined>();
  private listing?: { all: Set<string>; sparse: string[] };

  constructor(
    readonly root: string,
    private readonly commits?: Commits,
  ) {}

  private list(): { all: Set<string>; sparse: string[] } {
    if (this.listing) return this.listing;
    const tagged = this.commits?.git.fields("ls-files", ["-t", "--cached", "--others", "--exclude-standard"]);
    this.listing = {
      all: new Set(tagged?.map((entry) => entry.slice(2)) ?? walk(this.root)),
      sparse: (tagged ?? []).filter((entry) => entry.startsWith("S ")).map((entry) => entry.slice(2)),
    };
    return this.listing;
  }

  /** A sparse checkout leaves files off the disk that the project still has. */
  private isLeftOut(path: string): boolean {
    return this.list().sparse.some((file) => isInside(path, file));
  }

  paths(): Set<string> {
    return this.list().all;
  }

  has(path: string): boolean {
    const stats = unlessMissing(() => lstatSync(join(this.root, path), { throwIfNoEntry: false }));
    return stats !== undefined || this.isLeftOut(path);
  }

  read(path: string): string | undefined {
    return memoized(this.texts, path, () => {
      const file = realPath(join(this.root, path));
      const stats = statOf(file);
      if (!stats) return this.isLeftOut(path) ? this.commits?.filesAt("HEAD").read(path) : undefined;
      const isReadable = isInside(this.root, file) && stats.isFile() && stats.size <= MAX_SOURCE_BYTES;
      return isReadable ? textOf(readFileSync(file)) : undefined;
    });
  }

  filesWith(word: string): string[] {
    return (
      this.commits?.git.fields("grep", [...GREP, "--untracked", "-e", word]) ??
      [...this.paths()].filter((path) => this.read(path)?.includes(word))
    );
  }
}
