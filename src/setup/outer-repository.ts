import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { realPath } from "../core/files.js";
import { findRepository } from "../core/repository.js";
import { gitIn } from "../vault/git.js";
import { hasVaultMarker, VAULT_MARKER } from "../vault/identity.js";
import type { Planner } from "./plan.js";

/* An Obsidian vault is often a git repository, which a plugin commits whole and pushes every few minutes. */

/** A repository around the folder of a new vault, which does not ignore that folder. */
export interface OuterRepository {
  root: string;
  /** The repository holds files of that folder already, and ignoring it would not stop that. */
  tracksFolder: boolean;
}

export async function findOuterRepository({ vault, folders, env }: Context): Promise<OuterRepository | undefined> {
  const root = findRepository(vault, folders.home)?.root;
  if (!root || root === realPath(vault) || hasVaultMarker(vault)) return undefined;
  const git = gitIn(root, env);
  const folder = relative(root, realPath(vault));
  // Git answers no by failing.
  if (await git(["check-ignore", "--", `${folder}/${VAULT_MARKER}`]).catch(() => "")) return undefined;
  return { root, tracksFolder: (await git(["ls-files", "--", folder])) !== "" };
}

/** A vault that the repository around it ignores gets a repository of its own. Call this before it is created. */
export async function planOuterRepository(planner: Planner, keepApart: boolean): Promise<void> {
  const { context, short, step, remark } = planner;
  const { vault, env } = context;
  const outer = await findOuterRepository(context);
  if (!outer) return;
  const { root, tracksFolder } = outer;
  if (!keepApart || tracksFolder) {
    remark(`The vault lies in the repository ${short(root)}, so a push of that sends Memento's notes too.`);
    return;
  }
  const file = resolve(root, (await gitIn(root, env)(["rev-parse", "--git-path", "info/exclude"])).trim());
  const pattern = relative(root, realPath(vault)).replace(/[\\*?[]/g, "\\$&");
  step(`Have ${short(file)} ignore the vault`, () => {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `\n# Memento's vault has a repository of its own.\n/${pattern}/\n`);
  });
}
