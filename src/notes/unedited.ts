import type { Context } from "../config/context.js";
import { gitIn } from "../vault/git.js";
import { wordingMark } from "../vault/wording.js";

/** Only a save commits under this subject. The person's own files are committed by `sync`, or by the person. */
const SAVED = /^(?:- )?Add \d+ notes?(?: on .+?)?: /m;

/**
 * A note from release 0.2.0 has no mark of its wording, so git stands in: the result is the mark of the note as a save
 * first committed it, on whichever machine. It is undefined if the history does not show such a commit.
 */
export async function markAsSaved({ vault, env }: Context, path: string): Promise<string | undefined> {
  const git = gitIn(vault, env);
  try {
    const log = await git(["log", "-1", "--no-renames", "--diff-filter=A", "--format=%H%n%B", "--", path]);
    return SAVED.test(log)
      ? wordingMark(await git(["cat-file", "blob", `${log.split("\n")[0]}:./${path}`]))
      : undefined;
  } catch {
    return undefined;
  }
}
