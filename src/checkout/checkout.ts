import { dirname, join, resolve } from "node:path";
import type { Environment } from "../config/folders.js";
import { listFolder, readText, realPath } from "../core/files.js";
import { type Repository, repositoryAt } from "../core/repository.js";
import { Commits } from "./commits.js";
import { ReadOnlyGit } from "./git.js";
import { memoized } from "./memoize.js";
import { isMergedInto } from "./merged-branch.js";
import { committedTree, type Tree, WorkingTree } from "./tree.js";

const USUAL_TRUNKS = ["main", "master", "trunk", "develop"];

const branchOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");

/** A view is one branch of a project, as this machine has it. */
export interface View {
  /** The name is empty without git, or on a detached HEAD. */
  branch: string;
  tree: Tree;
  /** The branch is checked out in this folder. `tree` then includes its uncommitted changes. */
  folder?: string;
  /** There is no history without git, or before the first commit. */
  history?: { commits: Commits; tip: string };
}

/** A checkout is a project's folder, with or without git. It is only ever read. */
export class Checkout {
  readonly root: string;
  readonly repository?: Repository;
  private readonly commits?: Commits;
  private readonly views = new Map<string | undefined, View>();
  private readonly homes = new Map<string | undefined, View>();
  private readonly copies = new Map<string, View[]>();
  private refs?: Map<string, { id: string; target: string }>;

  constructor(
    root: string,
    private readonly env: Environment,
  ) {
    this.root = realPath(root);
    this.repository = repositoryAt(this.root);
    this.commits = this.repository && new Commits(new ReadOnlyGit(this.root, env));
  }

  private branches(): Map<string, { id: string; target: string }> {
    const format = "--format=%(refname) %(objectname) %(symref)";
    this.refs ??= new Map(
      this.commits?.git.lines("for-each-ref", [format, "refs/heads", "refs/remotes"]).map((line) => {
        const [name = "", id = "", target = ""] = line.split(" ");
        return [name, { id, target }];
      }),
    );
    return this.refs;
  }

  /** The state changes whenever a branch moves or another one is checked out. */
  state(): string {
    return JSON.stringify([this.repository?.branch ?? this.commits?.find("HEAD"), ...this.branches()]);
  }

  remoteTip(branch: string): string | undefined {
    const isIt = (name: string): boolean => /^refs\/remotes\/[^/]+\/(.+)/.exec(name)?.[1] === branch;
    const refs = this.branches();
    return (refs.get(`refs/remotes/origin/${branch}`) ?? [...refs].find(([name]) => isIt(name))?.[1])?.id;
  }

  localTip(branch: string): string | undefined {
    return this.branches().get(`refs/heads/${branch}`)?.id;
  }

  localBranches(): string[] {
    return [...this.branches().keys()].filter((name) => name.startsWith("refs/heads/")).map(branchOf);
  }

  hasBranch(branch: string): boolean {
    return branch === this.repository?.branch || (this.localTip(branch) ?? this.remoteTip(branch)) !== undefined;
  }

  /** The trunk is the branch that the others merge into. Without a remote's word or a usual name, none is known. */
  trunkName(): string | undefined {
    const heads = [...this.branches()].filter(([name]) => /^refs\/remotes\/[^/]+\/HEAD$/.test(name));
    const head = this.branches().get("refs/remotes/origin/HEAD") ?? heads[0]?.[1];
    const named = head?.target.replace(/^refs\/remotes\/[^/]+\//, "");
    return [named, ...USUAL_TRUNKS].find((branch) => branch && this.hasBranch(branch));
  }

  trunk(): View {
    const name = this.trunkName();
    return name ? this.viewOf(name) : this.inHand();
  }

  /** Work may have reached this clone's copy of a branch or any remote's. The result holds each that no other contains. */
  copiesOf(branch: string): View[] {
    return memoized(this.copies, branch, () => {
      const { commits } = this;
      if (!commits) return [];
      const refs = [...this.branches()].filter(([name]) => branchOf(name) === branch);
      const tips = [...new Set(refs.map(([, { id }]) => id))];
      return tips
        .filter((tip) => !tips.some((other) => other !== tip && commits.contains(other, tip)))
        .map((tip) => ({ branch, tree: committedTree(commits, tip), history: { commits, tip } }));
    });
  }

  /** The result holds the last commits of all branches, here and on the remotes. */
  tips(): string[] {
    return [...new Set([...this.branches().values()].map(({ id }) => id))];
  }

  inHand(): View {
    return memoized(this.views, undefined, () => {
      const { root, commits } = this;
      const branch = this.repository?.branch ?? "";
      const tip = this.localTip(branch) ?? commits?.find("HEAD")?.id;
      const history = commits && tip ? { commits, tip } : undefined;
      return { branch, tree: new WorkingTree(root, commits), folder: root, history };
    });
  }

  private worktreeOf(branch: string): string | undefined {
    const main = this.repository?.mainRoot ?? this.root;
    const linked = [join(main, ".git/worktrees"), join(main, "worktrees")].flatMap((folder) =>
      listFolder(folder).flatMap((name) => {
        const pointer = readText(join(folder, name, "gitdir"))?.trim();
        return pointer ? resolve(folder, name, pointer) : [];
      }),
    );
    return [main, ...linked.map(dirname)].find((folder) => repositoryAt(folder)?.branch === branch);
  }

  viewOf(branch: string): View {
    return memoized(this.views, branch, () => {
      const { commits } = this;
      if (!commits || branch === this.repository?.branch) return this.inHand();
      const worktree = this.worktreeOf(branch);
      if (worktree) return new Checkout(worktree, this.env).inHand();
      const [local, remote] = [this.localTip(branch), this.remoteTip(branch)];
      // People who work on branches fetch, and leave their own copy of the trunk behind.
      const tip = (local && !(remote && commits.contains(remote, local)) ? local : remote) ?? "HEAD";
      return { branch, tree: committedTree(commits, tip), history: { commits, tip } };
    });
  }

  /** A note made on `branch` is about that branch while it lives, and about the trunk afterwards. */
  homeOf(branch: string | undefined): View {
    return memoized(this.homes, branch, () => {
      if (!branch || !this.hasBranch(branch)) return this.trunk();
      const own = this.viewOf(branch);
      if (own === this.inHand()) return own;
      const trunk = this.trunk();
      const isMerged =
        own.history && trunk.history && isMergedInto(own.history.commits, own.history.tip, trunk.history.tip);
      return isMerged ? trunk : own;
    });
  }
}
