import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { mayRead } from "../checkout/readable.js";
import type { Context } from "../config/context.js";
import { isExcluded } from "../config/off-switches.js";
import { realPath } from "../core/files.js";
import { repositoriesAround, repositoriesIn } from "../core/nested-repositories.js";
import type { Repository } from "../core/repository.js";
import { type NoteFilter, recallableIn } from "../search/candidates.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { NOT_WRONG } from "../vault/feedback.js";
import { findProject, projectIndexPath } from "../vault/project.js";

/** A place is where a session works. */
export interface Place {
  /** This is the project's name as the vault's files spell it. */
  name: string;
  /** This is the project's name as the index spells it. */
  project: string;
  root: string;
  branch?: string;
  /** This is false in a folder that is not a repository and that the vault does not know. */
  isProject: boolean;
  /** When this is true, automatic notes wait for review. */
  holdsNew: boolean;
  /** Every project applies in the home folder, which is not ours to search, and in a folder of many repositories. */
  holdsAll?: boolean;
  /** These projects lie inside the place, as submodules or as the repositories of a parent folder. */
  inner?: string[];
  /** These projects lie around the place. Each has its name in the index and the path from its top to here. */
  outer?: { project: string; path: string }[];
}

/** Naming each repository costs a hook time, so a folder with this many recalls every project's notes instead. */
const MANY_REPOSITORIES = 20;

function namesOf(context: Context, repositories: Repository[]): string[] {
  const names = repositories
    .filter((repository) => repository.root !== realPath(context.vault) && !isExcluded(context, repository.root))
    .map((repository) => findProject(context, repository.root, repository).name);
  return [...new Set(names)];
}

export function findPlace(context: Context, folder: string): Place {
  const { home } = context.folders;
  const [repository, ...around] = repositoriesAround(folder, home);
  const { name, root } = findProject(context, folder, repository);
  const held = mayRead(context, root)
    ? repositoriesIn(realPath(root), repository !== undefined, MANY_REPOSITORIES)
    : [];
  const holdsAll = !repository && (held.length >= MANY_REPOSITORIES || realPath(folder) === realPath(home));
  const inner = namesOf(context, holdsAll ? [] : held).filter((other) => other !== name);
  const isKnown =
    repository !== undefined || inner.length > 0 || existsSync(join(context.vault, projectIndexPath(name)));
  return {
    name,
    project: name.toLowerCase(),
    root,
    branch: repository?.branch,
    isProject: isKnown,
    holdsNew: context.settings.hold_for_review,
    holdsAll,
    inner,
    outer: around
      .map((other) => ({
        project: findProject(context, other.root, other).name.toLowerCase(),
        path: relative(other.root, root),
      }))
      .filter(({ project }) => project !== name.toLowerCase()),
  };
}

/** This selects the notes of an outer project that name this folder or a file in it. A "0" sorts just after a slash. */
const NAMES_FOLDER =
  "project = ? AND id IN (SELECT note FROM files WHERE file = ? OR (file > ? || '/' AND file < ? || '0'))";

/** The condition selects the notes of other projects that apply here. It is never true if there are none. */
export function ofRelatedProjects({ inner = [], outer = [] }: Place): NoteFilter {
  return {
    where: [
      "0",
      ...(inner.length > 0 ? [`project IN (${inner.map(() => "?")})`] : []),
      ...outer.map(() => `(${NAMES_FOLDER})`),
    ].join(" OR "),
    values: [
      ...inner.map((name) => name.toLowerCase()),
      ...outer.flatMap(({ project, path }) => [project, path, path, path]),
    ],
  };
}

export const hasRelatedProjects = ({ inner = [], outer = [], holdsAll }: Place): boolean =>
  holdsAll === true || inner.length + outer.length > 0;

/** The condition applies to the table `notes`. Another vault's new notes are not this user's to review. */
export const notAwaitingReview = ({ holdsNew }: Place, { isExtra }: Pick<IndexedVault, "isExtra">): string =>
  holdsNew && !isExtra ? `NOT unreviewed AND ${NOT_WRONG}` : NOT_WRONG;

/** What is true in one project may be false in the next, so another's notes stay out. Outside any project, all apply. */
export function notesFor(place: Place, indexed: IndexedVault): NoteFilter {
  const { project, isProject } = place;
  const isKnown = isProject || indexed.database.get("SELECT 1 FROM notes WHERE project = ?", project) !== undefined;
  const own = recallableIn(isKnown && !place.holdsAll ? project : undefined);
  if (!hasRelatedProjects(place))
    return { where: `${own.where} AND ${notAwaitingReview(place, indexed)}`, values: own.values };
  const related = ofRelatedProjects(place);
  return {
    where: `(${own.where} OR ${recallableIn(undefined).where} AND (${related.where})) AND ${notAwaitingReview(place, indexed)}`,
    values: [...own.values, ...related.values],
  };
}
