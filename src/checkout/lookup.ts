import { isAbsolute, relative } from "node:path";
import type { Context } from "../config/context.js";
import { isInside } from "../core/files.js";
import type { Project } from "../vault/project.js";
import { Checkout, type View } from "./checkout.js";
import { mayRead } from "./readable.js";

const MAX_FILES_READ = 200;

/** A lookup tells what a repository holds. */
export interface Lookup {
  /** The result is the path as the repository would spell it. */
  relative(path: string): string;
  /** A file that git ignores counts too. */
  has(path: string): boolean;
  paths(): string[];
  filesWith(word: string): { path: string; text: string }[];
  hasCommit(hash: string): boolean;
}

/** The lookup reads nothing until it is asked. A checkout that cannot be read holds nothing. */
export function lookupIn(context: Context, { root, mainRoot = root }: Project, branch?: string): Lookup {
  let view: View | undefined;
  const ask = <Answer>(nothing: Answer, question: (view: View) => Answer): Answer => {
    try {
      if (!view) {
        // The session's worktree may have been removed since.
        const folder = [root, mainRoot].find((one) => mayRead(context, one));
        if (!folder) return nothing;
        const checkout = new Checkout(folder, context.env);
        view = branch && checkout.hasBranch(branch) ? checkout.homeOf(branch) : checkout.inHand();
      }
      return question(view);
    } catch {
      return nothing;
    }
  };
  return {
    relative: (path) => (isAbsolute(path) && isInside(root, path) ? relative(root, path) : path),
    has: (path) => !/^[/~]|\.\./.test(path) && ask(false, ({ tree }) => tree.has(path)),
    paths: () => ask([], ({ tree }) => [...tree.paths()]),
    filesWith: (word) =>
      ask([], ({ tree }) =>
        tree
          .filesWith(word)
          .slice(0, MAX_FILES_READ)
          .map((path) => ({ path, text: tree.read(path) ?? "" })),
      ),
    hasCommit: (hash) => ask(false, ({ history }) => history?.commits.find(hash) !== undefined),
  };
}
