import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { gitFolderAt, peek } from "../core/repository.js";
import { DAY_MS } from "../core/time.js";
import type { Project } from "../vault/project.js";
import { Checkout } from "./checkout.js";
import { mayRead } from "./readable.js";

const RENAME = /^[^\t]* (\d+) [+-]\d{4}\tBranch: renamed refs\/heads\/(\S+) to /gim;

export interface Rename {
  from: string;
  to: string;
  /** A session may know the branch by its old name up to this time. Later, another branch may have that name. */
  until: number;
}

/** A branch's reflog goes along with it, and names what it was called before. */
export function renamedBranches(context: Context, { root, mainRoot = root }: Project): Rename[] {
  const folder = [root, mainRoot].find((one) => mayRead(context, one));
  const gitFolder = folder && gitFolderAt(folder);
  if (!folder || !gitFolder) return [];
  const logs = join(resolve(gitFolder, peek(join(gitFolder, "commondir")) ?? "."), "logs/refs/heads");
  const branches = new Checkout(folder, context.env).localBranches();
  return branches.flatMap((to) =>
    [...(peek(join(logs, to)) ?? "").matchAll(RENAME)].flatMap(([, seconds, from = ""]) =>
      from === to ? [] : { from, to, until: Number(seconds) * 1000 + (branches.includes(from) ? 0 : DAY_MS) },
    ),
  );
}
