import { join } from "node:path";
import type { Context } from "../config/context.js";
import { removeFile } from "../core/files.js";
import { commitSettings } from "../vault/commit.js";
import { type Git, runPlumbing } from "../vault/git.js";
import { vaultStateFolder } from "../vault/identity.js";

/** An entry is a file as a commit holds it. */
export interface Entry {
  mode: string;
  id: string;
}

/** The keys are paths. */
export type Tree = Map<string, Entry>;

/** Each path maps to its new entry, or to undefined if it is removed. */
export type TreeChanges = Map<string, Entry | undefined>;

export const isSameEntry = (a?: Entry, b?: Entry): boolean => a?.id === b?.id && a?.mode === b?.mode;

export function changesBetween(from: Tree, to: Tree): TreeChanges {
  const paths = [...new Set([...from.keys(), ...to.keys()])];
  return new Map(
    paths.filter((path) => !isSameEntry(from.get(path), to.get(path))).map((path) => [path, to.get(path)]),
  );
}

/**
 * The result is input for `update-index -z --index-info`. Removals come first, so that a folder can take a file's name.
 */
export function indexInfo(changes: TreeChanges, idLength: number): string {
  return [...changes]
    .sort(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .map(([path, entry]) => `${entry?.mode ?? "0"} ${entry?.id ?? "0".repeat(idLength)}\t${path}\0`)
    .join("");
}

/** This class runs git's plumbing on the vault's repository, in bytes. It needs nothing newer than git 2.25. */
export class VaultRepository {
  constructor(readonly context: Context) {}

  readonly git: Git = async (args, input) => (await this.bytes(args, input)).toString();

  /** Use this for a command that answers no by exiting with 1. */
  async ask(args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await runPlumbing(this.context, args, { isQuestion: true });
    return exitCode === 0 ? stdout.toString().trimEnd() : undefined;
  }

  /** The result is the commit's id, or undefined if the repository lacks it. */
  commitOf(name: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  }

  async contains(commit: string | undefined, ancestor: string): Promise<boolean> {
    if (commit === ancestor) return true;
    if (!commit || !(await this.commitOf(ancestor))) return false;
    return (await this.ask(["merge-base", "--is-ancestor", ancestor, commit])) !== undefined;
  }

  async treeOf(commit: string | undefined): Promise<Tree> {
    const listing = commit ? await this.git(["ls-tree", "-r", "-z", commit]) : "";
    const entries = listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
    return new Map([...entries].map(([, mode = "", id = "", path = ""]) => [path, { mode, id }]));
  }

  /** The keys are the blobs' ids. */
  async readBlobs(ids: string[]): Promise<Map<string, Buffer>> {
    const blobs = new Map<string, Buffer>();
    const output = ids.length > 0 ? await this.bytes(["cat-file", "--batch"], `${ids.join("\n")}\n`) : Buffer.alloc(0);
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      if (size) blobs.set(id, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
    return blobs;
  }

  async writeBlob(content: Buffer): Promise<string> {
    return (await this.bytes(["hash-object", "-w", "--stdin"], content)).toString().trim();
  }

  /** `work` gets a git whose index holds the tree of `commit`. The user's index is not touched. */
  async withScratchIndex<T>(commit: string, work: (git: Git) => Promise<T>): Promise<T> {
    const index = join(vaultStateFolder(this.context), "sync-index");
    const git: Git = async (args, input) => (await this.bytes(args, input, { GIT_INDEX_FILE: index })).toString();
    const clear = (): void => [index, `${index}.lock`].forEach(removeFile);
    clear();
    try {
      await git(["read-tree", commit]);
      return await work(git);
    } finally {
      clear();
    }
  }

  /** The new commit is on no branch yet. */
  async writeMerge(ours: string, theirs: string, changes: TreeChanges, message: string): Promise<string> {
    const tree = await this.withScratchIndex(ours, async (git) => {
      await git(["update-index", "-z", "--index-info"], indexInfo(changes, ours.length));
      return (await git(["write-tree"])).trim();
    });
    const settings = (await commitSettings(this.git)).flatMap((setting) => ["-c", setting]);
    return (await this.git([...settings, "commit-tree", tree, "-p", ours, "-p", theirs, "-m", message])).trim();
  }

  private async bytes(args: string[], input?: string | Buffer, variables?: Record<string, string>): Promise<Buffer> {
    return (await runPlumbing(this.context, args, { input, variables })).stdout;
  }
}
