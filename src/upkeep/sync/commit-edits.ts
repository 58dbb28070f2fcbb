import { MementoError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import { commitFiles, commitPending, withCommitLock } from "../../vault/commit.js";
import { isSynced } from "./file-kinds.js";
import type { VaultRepository } from "./repository.js";

/** Commits our pending writes, and then, apart, the user's edits to notes and views. Answers the paths of the latter. */
export async function commitEdits({ context, git }: VaultRepository): Promise<string[]> {
  // After a `git stash pop`, say, the files hold markers though no merge is in progress.
  if (await git(["ls-files", "--unmerged"]))
    throw new MementoError("sync", "The vault has a git conflict of your own", "Resolve it, then run `memento sync`.");
  const { problem } = await commitPending(context);
  if (problem) throw new MementoError("sync", problem, "Then run `memento sync`.");
  // The subject names no note, since one may be forgotten later.
  return withCommitLock(context, () =>
    commitFiles(context, isSynced, (paths) => `Edit ${plural(paths.length, "file")}`),
  );
}
