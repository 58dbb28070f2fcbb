import type { ReadOnlyGit } from "./git.js";
import { escapeRegExp } from "./identifiers.js";
import { memoized } from "./memoize.js";
import { type Files, MAX_SOURCE_BYTES, textOf } from "./tree.js";

const MAX_CHANGES = 100;
const MAX_KEPT_BYTES = 64 * 2 ** 20;

export interface Commit {
  id: string;
  time: number;
}

/** This class answers questions about a repository's history, and puts each one to git only once. */
export class Commits {
  private readonly objects = new Map<string, { text?: string } | undefined>();
  private readonly answers = new Map<string, string[]>();
  private readonly renames = new Map<string, Map<string, string>>();
  private readonly listings = new Map<string, Set<string>>();
  private keptBytes = 0;

  constructor(readonly git: ReadOnlyGit) {}

  private ask(...question: Parameters<ReadOnlyGit["lines"]>): string[] {
    return memoized(this.answers, JSON.stringify(question), () => this.git.lines(...question));
  }

  private list(args: string[]): Commit[] {
    return this.ask("rev-list", ["--timestamp", ...args]).map((line) => {
      const [seconds, id = ""] = line.split(" ");
      return { id, time: Number(seconds) * 1000 };
    });
  }

  /** The result is undefined when this clone does not have the commit. */
  find(name: string): Commit | undefined {
    return this.list(["--ignore-missing", "-1", name, "--"])[0];
  }

  commonAncestor(one: string, other: string): string | undefined {
    return one === other ? one : this.ask("merge-base", [one, other])[0];
  }

  contains(tip: string, commit: string): boolean {
    const id = commit.length === tip.length ? commit : this.find(commit)?.id;
    return id !== undefined && this.commonAncestor(tip, id) === id;
  }

  /**
   * The changes to `paths` come newest first: those that reached the branch, then those inside the branches it merged.
   */
  *changing(tip: string, paths: string[]): Generator<Commit[]> {
    const list = (...how: string[]): Commit[] => this.list([...how, tip, "--", ...paths]);
    // The last change often settles a question, and to find more git may walk the whole history.
    const last = list("--first-parent", "-1");
    yield last;
    const landed = last.length > 0 ? list("--first-parent", `-${MAX_CHANGES}`) : [];
    yield landed.slice(1);
    yield list("--full-history", "--no-merges", `-${MAX_CHANGES}`).filter(
      ({ id }) => !landed.some((commit) => commit.id === id),
    );
  }

  /** Other branches or the stash have these changes to `paths`, and `tip` does not. */
  changingElsewhere(tip: string, paths: string[]): Commit[] {
    return this.list(["--all", "--full-history", `-${MAX_CHANGES}`, `^${tip}`, "--", ...paths]);
  }

  /** A file counts if the commit changed one of its lines that contains `word`. */
  filesTouching(commit: string, word: string): string[] {
    if (!this.find(`${commit}^`)) return [];
    return this.git.fields("diff-tree", [
      "-r",
      "--name-only",
      "--no-textconv",
      `-G${escapeRegExp(word)}`,
      `${commit}^`,
      commit,
    ]);
  }

  /** A renamed file does not count as added. */
  filesAddedIn(commit: string): string[] {
    const renamed = new Set(this.renamesIn(commit).values());
    const added = this.git.fields("diff-tree", ["-r", "--name-only", "--diff-filter=A", `${commit}^`, commit]);
    return added.filter((path) => !renamed.has(path));
  }

  pathsAt(revision: string): Set<string> {
    const list = (): Set<string> => new Set(this.git.fields("ls-tree", ["-r", "--name-only", revision]));
    return memoized(this.listings, revision, list);
  }

  /** The map leads from old paths to new ones. */
  renamesIn(commit: string): Map<string, string> {
    return memoized(this.renames, commit, () => {
      if (!this.find(`${commit}^`)) return new Map();
      const how = ["-r", "-M", "-l5000", "--diff-filter=R", "--name-status"];
      const fields = this.git.fields("diff-tree", [...how, `${commit}^`, commit]);
      return new Map(
        fields.flatMap((_, at) => (at % 3 === 0 ? [[fields[at + 1] ?? "", fields[at + 2] ?? ""] as const] : [])),
      );
    });
  }

  /** One process reads many versions ahead of their use. */
  load(revisions: string[], paths: string[]): void {
    if (this.keptBytes > MAX_KEPT_BYTES) {
      this.objects.clear();
      this.keptBytes = 0;
    }
    const names = revisions.flatMap((revision) => paths.map((path) => `${revision}:${path}`));
    const wanted = [...new Set(names)].filter((name) => !this.objects.has(name) && !name.includes("\n"));
    if (wanted.length === 0) return;
    const found = this.git.lines("cat-file", ["--batch-check"], `${wanted.join("\n")}\n`).map((line) => {
      const [, id, type, size] = /^(\w+) (\w+) (\d+)$/.exec(line) ?? [];
      return id ? { id, size: Number(size), isText: type === "blob" && Number(size) <= MAX_SOURCE_BYTES } : undefined;
    });
    const sizes = new Map(found.flatMap((object) => (object?.isText ? [[object.id, object.size] as const] : [])));
    const output = sizes.size > 0 && this.git.bytes("cat-file", ["--batch"], `${[...sizes.keys()].join("\n")}\n`);
    const texts = new Map<string, string | undefined>();
    let end = -1;
    for (const [id, size] of sizes) {
      if (!output) break;
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + size;
      texts.set(id, textOf(output.subarray(start, end)));
      this.keptBytes += size;
    }
    for (const [at, name] of wanted.entries()) this.objects.set(name, found[at] && { text: texts.get(found[at].id) });
  }

  filesAt(revision: string): Files {
    const object = (path: string): { text?: string } | undefined => {
      const name = `${revision}:${path}`;
      if (!this.objects.has(name)) this.load([revision], [path]);
      return this.objects.get(name);
    };
    return { has: (path) => object(path) !== undefined, read: (path) => object(path)?.text };
  }
}
