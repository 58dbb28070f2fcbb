import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { isInside, realPath } from "../core/files.js";
import { REFTABLE_STUB, type Repository } from "../core/repository.js";
import { DAY_MS } from "../core/time.js";
import { checkoutsWorkedOn } from "../notes/worked-on.js";
import { repositoryAsSeen } from "../queue/session-checkouts.js";
import { type Project, projectAt } from "../vault/project.js";
import type { Session } from "./session.js";
import { branchOf } from "./session-summary.js";

/** This many paths tell which repository a session was about. */
const MAX_PATHS = 300;

/** The session gains the repositories that it worked on. `seen` are the checkouts that its hooks saw. */
export function withCheckouts(context: Context, session: Session, seen: Repository[]): Session {
  const { folder, filesEdited } = session;
  const { home } = context.folders;
  const own = repositoryAsSeen(folder, home, seen);
  const among = (paths: string[]): (Repository | undefined)[] =>
    checkoutsWorkedOn(context, folder, paths.slice(0, MAX_PATHS), seen);
  let worked = among(filesEdited);
  // A plain folder is nobody's project, so there what was only read or entered counts too.
  if (worked.length === 0 && !own)
    worked = among(
      [...session.folders, ...session.pathsSeen]
        .filter((path) => path !== folder)
        .map((path) => expandPath(path, home, folder)),
    );

  const withBranch = (checkout: Repository): Repository => {
    // The transcript has one branch, which is the launch folder's unless the session moved into this worktree.
    const isTold = checkout.root === own?.root || (!checkout.branch && checkout.mainRoot === own?.mainRoot);
    if (isTold && !session.omitsBranch && session.branch !== REFTABLE_STUB)
      return { ...checkout, branch: session.branch };
    // What is checked out today says nothing of an old session.
    const isKnown = seen.includes(checkout) || Date.now() - session.lastActive < DAY_MS;
    return isKnown ? checkout : { ...checkout, branch: undefined };
  };
  const checkouts = (worked.length > 0 ? worked : [own]).map((checkout) => checkout && withBranch(checkout));
  const [repository] = checkouts;
  return {
    ...session,
    repository,
    checkouts,
    launchRoot: own?.root,
    branch: repository ? repository.branch : session.branch,
  };
}

/** In the project that the model sees, paths start from where the session was launched, if the work lay inside that. */
export function projectForDigest(context: Context, session: Session, project: Project): Project {
  const { folder, checkouts = [], launchRoot } = session;
  if (checkouts.every((checkout) => checkout?.root === launchRoot)) return project;
  const top = launchRoot ?? realPath(folder);
  const isOneWorktree = checkouts.length === 1 && launchRoot !== undefined && project.mainRoot !== undefined;
  return {
    ...project,
    root: isOneWorktree || !isInside(top, realPath(project.root)) ? project.root : top,
    checkouts: checkouts.map((repository) => ({
      project: projectAt(context, { folder, repository }),
      branch: repository && branchOf(repository),
    })),
  };
}
