import { MementoError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { commitChosen, commitPending, withCommitLock } from "../vault/commit.js";
import type { Uncommitted } from "../vault/git.js";
import { keepRestarted, listRestarted } from "../vault/restarted-files.js";
import { isSynced } from "./file-kinds.js";
import { type Consent, findWaiting, pathsWaiting, type Waiting } from "./losses.js";
import type { VaultRepository } from "./repository.js";

/**
 * Our pending writes are committed first, and the user's edits to notes and views separately. The result says what
 * became of those edits.
 */
export async function commitEdits(
  repository: VaultRepository,
  consent: Consent,
): Promise<{ committed: string[]; waiting?: Waiting }> {
  const { context, git } = repository;
  // After a `git stash pop`, say, the files hold markers though no merge is in progress.
  if (await git(["ls-files", "--unmerged"]))
    throw new MementoError("sync", "The vault has a git conflict of your own", "Resolve it, then run `memento sync`.");
  const { problem } = await commitPending(context);
  if (problem) throw new MementoError("sync", problem, "Then run `memento sync`.");
  return withCommitLock(context, async () => {
    let waiting: Waiting | undefined;
    const choose = async (changes: Uncommitted[]): Promise<Uncommitted[]> => {
      const edits = changes.filter(({ path }) => isSynced(path));
      waiting = await findWaiting(repository, edits, consent);
      const left = new Set(pathsWaiting(waiting));
      return edits.filter(({ path }) => !left.has(path));
    };
    // The subject names no note, since one may be forgotten later.
    const committed = await commitChosen(context, choose, (paths) => `Edit ${plural(paths.length, "file")}`);
    keepRestarted(
      context,
      listRestarted(context).filter((path) => waiting?.emptied.includes(path)),
    );
    return { committed, waiting };
  });
}
