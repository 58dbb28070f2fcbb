import { join } from "node:path";
import type { Context } from "../config/context.js";
import { statOf } from "../core/files.js";
import { isConflictCopy } from "../search/note-role.js";
import { type Git, gitIn } from "../vault/git.js";
import { parseNote } from "../vault/note.js";
import { homePathOf, isDailyLog, projectOfIndex } from "../vault/paths.js";
import { type Tombstone, tombstonePath } from "../vault/tombstones.js";
import { placeOf } from "./note-marks.js";
import type { VaultFile } from "./vault-files.js";

interface Lines {
  descendants: Set<string>;
  /** These files were changed by commits that descend from the tombstone's commit. */
  after: Set<string>;
  /** These files were changed on a machine that did not have the tombstone yet. */
  beside: Set<string>;
}

const namesIn = (output: string): string[] => output.split("\0").filter(Boolean);

/**
 * Git's history tells text that was written after a tombstone, and so on purpose, from text written without it. A clock
 * cannot, since an offline machine goes on editing the forgotten note.
 */
export class Lineage {
  private readonly git: Git;
  private readonly lines = new Map<string, Promise<Lines | undefined>>();
  private committed: Promise<Set<string>> | undefined;

  /** `applied` holds the tombstones that this machine has applied before. */
  constructor(
    private readonly context: Context,
    private readonly applied: Set<string>,
  ) {
    this.git = gitIn(context.vault, context.env);
  }

  async isWrittenAfter(path: string, { id }: Tombstone): Promise<boolean> {
    if (isConflictCopy(path)) return false;
    const isApplied = this.applied.has(id);
    // Hooks add to a log without reading it, so a later change to one shows no purpose.
    const isLog = isDailyLog(path) || projectOfIndex(path) !== undefined;
    if (!(await this.isCommitted(path))) return isApplied || (!isLog && this.isNewer(path, tombstonePath(id)));
    if (!this.lines.has(id))
      this.lines.set(
        id,
        this.linesOf(id).catch(() => undefined),
      );
    const lines = await this.lines.get(id);
    if (lines?.beside.has(path)) return (isApplied || !isLog) && this.isChangedSinceMerge(path, lines);
    return isApplied || lines?.after.has(path) === true;
  }

  /** The result has the notes as they were before the tombstone's commit. It is empty once the history was purged. */
  async removedBy({ id, notes }: Tombstone): Promise<VaultFile[]> {
    const commit = (await this.git(["log", "-1", "--diff-filter=A", "--format=%H", "--", tombstonePath(id)])).trim();
    if (!commit) return [];
    const deleted = ["diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--relative", "--diff-filter=D", commit];
    const paths = namesIn(await this.git(deleted)).filter((path) => notes.some(({ place }) => place === placeOf(path)));
    return Promise.all(
      paths.map(async (path) => {
        const text = await this.git(["cat-file", "blob", `${commit}^:./${path}`]);
        return { ...parseNote(homePathOf(path), text), path, text };
      }),
    );
  }

  private async isCommitted(path: string): Promise<boolean> {
    const listed = (...args: string[]): Promise<string[]> => this.git([...args, "-z"]).then(namesIn);
    this.committed ??= Promise.all([listed("ls-files"), listed("diff", "--name-only", "--relative", "HEAD")]).then(
      ([tracked, changed]) => {
        const paths = new Set(tracked);
        for (const other of changed) paths.delete(other);
        return paths;
      },
      () => new Set(),
    );
    return (await this.committed).has(path);
  }

  /** For what git has not seen, this machine's own clock will do: the tombstone's file was written when it came here. */
  private isNewer(path: string, than: string): boolean {
    const [time = 0, other = Infinity] = [path, than].map((file) => statOf(join(this.context.vault, file))?.mtimeMs);
    return time > other;
  }

  /**
   * The result is true if the file's last change descends from both the tombstone and every other change to the file.
   */
  private async isChangedSinceMerge(path: string, { descendants }: Lines): Promise<boolean> {
    const changes = ["--literal-pathspecs", "rev-list", "-1", "--topo-order", "--no-merges", "--full-history"];
    const latest = async (range: string): Promise<string> => (await this.git([...changes, range, "--", path])).trim();
    const commit = await latest("HEAD");
    return descendants.has(commit) && (await latest(`${commit}..HEAD`)) === "";
  }

  private async linesOf(id: string): Promise<Lines | undefined> {
    const listed = async (...args: string[]): Promise<string[]> => (await this.git(args)).split(/\s+/).filter(Boolean);
    const [commit, parent] = await listed("log", "-1", "--diff-filter=A", "--format=%H %P", "--", tombstonePath(id));
    if (!commit) return undefined;
    const since = await listed("rev-list", "--no-merges", `${commit}..HEAD`);
    const descendants = new Set(await listed("rev-list", "--no-merges", "--ancestry-path", `${commit}..HEAD`));
    // A history that was started anew has the tombstone, and all that was written since, in its first commit.
    const after = await this.changedBy([...descendants, ...(parent ? [] : [commit])]);
    return { descendants, after, beside: await this.changedBy(since.filter((other) => !descendants.has(other))) };
  }

  private async changedBy(commits: string[]): Promise<Set<string>> {
    const args = ["diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--no-commit-id", "--relative"];
    const added = [...args, "--diff-filter=d"];
    return new Set(commits.length > 0 ? namesIn(await this.git(added, `${commits.join("\n")}\n`)) : []);
  }
}
