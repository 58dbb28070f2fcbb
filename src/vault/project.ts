import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { isInside, realPath, unlessMissing } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { findRepository, type Repository, repositoryAt } from "../core/repository.js";
import { slugify } from "./file-name.js";
import { findFrontmatter, readPropertyLines } from "./frontmatter-block.js";
import { isFromOtherMachine } from "./local-projects.js";
import { resolveInVault } from "./paths.js";

export interface Project {
  /** The name is the stem of the index in `projects/`, and the `project` of the notes. */
  name: string;
  /** This is the top of the current checkout. A note's `files` are relative to it. */
  root: string;
  remote?: string;
  /**
   * This tells repositories without a remote apart, without revealing their paths. It is absent when only the name is
   * known.
   */
  checkout?: string;
  ticketPattern?: string;
  /** This is set when `root` is a worktree, so that `exclude` still applies once that is removed. */
  mainRoot?: string;
  /**
   * A job's notes are divided among these checkouts, and the busiest comes first. `root` is then a folder around them.
   */
  checkouts?: { project: Project; branch?: string }[];
}

type Identity = Omit<Project, "ticketPattern"> & { checkout: string };

/**
 * Worktrees are usually kept in these folders. The path names the project when the worktree is gone by the time we
 * look.
 */
const WORKTREE_FOLDER = /^(.+?)\/(?:\.claude\/worktrees|\.worktrees)\/[^/]+/;

export function removedWorktree(path: string): string | undefined {
  const [worktree] = WORKTREE_FOLDER.exec(path) ?? [];
  return worktree && !existsSync(worktree) ? worktree : undefined;
}

/** A clone of a folder on this machine is the same project as that folder. */
function originOf(repository: Repository): Pick<Repository, "mainRoot" | "remote"> {
  let origin = repository;
  for (let hops = 0; origin.clonedFrom && hops < 5; hops++) {
    const next = repositoryAt(origin.clonedFrom);
    if (!next) return { mainRoot: origin.clonedFrom };
    origin = next;
  }
  return origin;
}

const nameOf = (place: string): string => slugify(redact(basename(place, ".git")), "misc");

function identify(folder: string, repository: Repository | undefined): Identity {
  const plainRoot = WORKTREE_FOLDER.exec(folder)?.[1] ?? folder;
  const { mainRoot, remote } = repository
    ? originOf(repository)
    : { mainRoot: isAbsolute(plainRoot) ? realPath(plainRoot) : plainRoot, remote: undefined };
  return {
    name: nameOf(remote ?? mainRoot),
    root: removedWorktree(folder) ?? repository?.root ?? folder,
    ...(repository && repository.mainRoot !== repository.root && { mainRoot: redact(repository.mainRoot) }),
    remote,
    checkout: fingerprint(mainRoot).slice(0, 12),
  };
}

export const projectIndexPath = (name: string): string => `projects/${name}.md`;

function indexProperties(vault: string, name: string): Record<string, unknown> | undefined {
  const bytes = unlessMissing(() => readFileSync(resolveInVault(vault, projectIndexPath(name))));
  return bytes && readPropertyLines(findFrontmatter(decodeText(bytes))?.source ?? "");
}

/** An index that names no repository is free for the first that comes. */
function belongsTo(index: Record<string, unknown>, project: Identity, home: string): boolean {
  // The checkout recognises a repository whose remote has changed, or whose folder is gone.
  if (index.checkout === project.checkout || (index.remote && index.remote === project.remote)) return true;
  if (typeof index.remote === "string" || typeof index.checkout === "string") return false;
  if (typeof index.project !== "string" || !isAbsolute(index.project) || !existsSync(index.project)) return true;
  const theirs = identify(index.project, findRepository(index.project, home));
  return theirs.remote ? theirs.remote === project.remote : theirs.checkout === project.checkout;
}

/** A project with this remote can get these names. The plainest comes first. */
export const namesForRemote = (remote: string): string[] => namesFor(nameOf(remote), remote, remote);

function namesFor(name: string, identity: string, remote?: string): string[] {
  const owner = remote?.split("/").at(-2);
  return [
    name,
    ...(owner ? [slugify(`${name}-${owner}`, "misc")] : []),
    `${name}-${fingerprint(identity).slice(0, 6)}`,
  ];
}

/** Finding the project of `folder` only reads files, and runs no git. */
export function findProject(
  context: Context,
  folder: string,
  repository = findRepository(folder, context.folders.home),
): Project {
  const { vault, folders, settings } = context;
  const identity = identify(folder, repository);
  const places = [folder, repository?.mainRoot ?? folder];
  const rule = settings.project_rules.find(({ path_contains: part }) =>
    places.some((place) => `${place}/`.includes(part.replace(/^~(?=\/)/, () => folders.home))),
  );
  const ticketPattern = rule?.ticket_pattern ?? undefined;
  if (rule?.slug) {
    const name = /^\w[\w.-]{0,99}$/.test(redact(rule.slug)) ? rule.slug : slugify(rule.slug, "misc");
    return { ...identity, name, ticketPattern };
  }
  const names = namesFor(identity.name, identity.remote ?? identity.checkout, identity.remote);
  const indexes = names.map((name) => ({ name, index: indexProperties(vault, name) }));
  const chosen =
    indexes.find(({ index }) => index && belongsTo(index, identity, folders.home)) ??
    indexes.find(({ name, index }) => index && !index.remote && isFromOtherMachine(context, name, identity.checkout)) ??
    indexes.find(({ index }) => !index);
  return { ...identity, name: chosen?.name ?? names.at(-1) ?? identity.name, ticketPattern };
}

/**
 * A workplace is where a session or an author worked. With only `folder`, it is the repository currently around that.
 */
export interface Workplace {
  folder: string;
  repository?: Repository;
}

export function projectAt(context: Context, { folder, repository }: Workplace): Project {
  const isWithin = !repository || isInside(repository.root, realPath(folder));
  // A rule in `project_rules` may name a subfolder, so the folder counts where it lies in the repository.
  return findProject(context, isWithin ? folder : repository.root, repository);
}

/** memento-vault wrote a note's `project` as a folder. The result is always the project's name. */
export function projectOfNote(context: Context, written: string): string {
  return isAbsolute(written) ? findProject(context, written).name : written.replace(/^projects\//, "");
}

export function findTicket(project: Project, branch: string | undefined): string | undefined {
  const match = project.ticketPattern && branch ? new RegExp(project.ticketPattern, "i").exec(branch) : null;
  return (match?.[1] ?? match?.[0])?.toUpperCase() || undefined;
}

/** The link is a bare name, unless another file of the vault has that name too. */
export function projectLink(vault: string, name: string): string {
  const isShared =
    /^(home|memory|\d{4}-\d\d-\d\d)$/i.test(name) ||
    ["", "notes", "core", "archive"].some((folder) => existsSync(join(vault, folder, `${name}.md`)));
  return isShared ? `[[projects/${name}|${name}]]` : `[[${name}]]`;
}
