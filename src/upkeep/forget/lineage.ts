import type { Context } from "../../config/context.js";
import { isConflictCopy } from "../../search/note-role.js";
import { type Git, gitIn } from "../../vault/git.js";
import { type Tombstone, tombstonePath } from "../../vault/tombstones.js";

interface Lines {
  /** The files changed by commits that descend from the tombstone's. */
  after: Set<string>;
  /** Those changed on a machine that had not got it yet. */
  beside: Set<string>;
}

const namesIn = (output: string): string[] => output.split("\0").filter(Boolean);

/**
 * Tells text that was written after a forgetting, and so on purpose, from text that never met it. A clock cannot: a
 * machine that is offline goes on editing the forgotten note.
 */
export class Lineage {
  private readonly git: Git;
  private readonly lines = new Map<string, Promise<Lines | undefined>>();
  private uncommitted: Promise<string[]> | undefined;

  /** `applied` has the tombstones that this machine has carried out before. */
  constructor(
    context: Context,
    private readonly applied: Set<string>,
  ) {
    this.git = gitIn(context.vault, context.env);
  }

  async isWrittenAfter(path: string, { id }: Tombstone): Promise<boolean> {
    if (isConflictCopy(path)) return false;
    if (!this.lines.has(id))
      this.lines.set(
        id,
        this.linesOf(id).catch(() => undefined),
      );
    const lines = await this.lines.get(id);
    if (lines?.beside.has(path)) return false;
    if (this.applied.has(id)) return true;
    if (!lines?.after.has(path)) return false;
    this.uncommitted ??= this.git(["diff", "--name-only", "--relative", "-z", "HEAD"]).then(namesIn);
    return !(await this.uncommitted).includes(path);
  }

  private async linesOf(id: string): Promise<Lines | undefined> {
    const listed = async (...args: string[]): Promise<string[]> => (await this.git(args)).split(/\s+/).filter(Boolean);
    const [commit, parent] = await listed("log", "-1", "--diff-filter=A", "--format=%H %P", "--", tombstonePath(id));
    if (!commit) return undefined;
    const since = await listed("rev-list", "--no-merges", `${commit}..HEAD`);
    const descendants = new Set(await listed("rev-list", "--no-merges", "--ancestry-path", `${commit}..HEAD`));
    // A history that was started anew has the tombstone, and all that was written since, in its first commit.
    const after = await this.changedBy([...descendants, ...(parent ? [] : [commit])]);
    return { after, beside: await this.changedBy(since.filter((other) => !descendants.has(other))) };
  }

  private async changedBy(commits: string[]): Promise<Set<string>> {
    const args = ["diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--no-commit-id", "--relative"];
    const added = [...args, "--diff-filter=d"];
    return new Set(commits.length > 0 ? namesIn(await this.git(added, `${commits.join("\n")}\n`)) : []);
  }
}
