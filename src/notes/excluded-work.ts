import { readArchiveHead } from "../archive/store.js";
import { knownCheckouts } from "../checkout/checkout-state.js";
import { type Context, isRunByAgent } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { isExcluded } from "../config/off-switches.js";
import { statOf } from "../core/files.js";
import { repositoriesIn } from "../core/nested-repositories.js";
import { findRepository, repositoryAt } from "../core/repository.js";
import { findProject } from "../vault/project.js";

interface Work {
  project?: string | null;
  session?: string | null;
}

/** Work that another machine captured has left no record here, so the excluded folders themselves are looked at. */
function projectFoldersIn({ settings, folders }: Context): string[] {
  return settings.exclude.flatMap((rule) => {
    const folder = expandPath(rule.replace(/\/?[^/]*\*.*/, ""), folders.home);
    if (!statOf(folder)?.isDirectory()) return [];
    const inside = repositoriesIn(folder, repositoryAt(folder) !== undefined).map(({ root }) => root);
    // An excluded part of a repository does not exclude its project.
    return findRepository(folder, folders.home) && !repositoryAt(folder) ? inside : [folder, ...inside];
  });
}

/** The result leaves out the work of a project or a session that this machine knows to lie in an excluded folder. */
export function outsideExcluded<Item extends Work>(context: Context, items: Item[]): Item[] {
  if (context.settings.exclude.length === 0) return items;
  const folders = [...knownCheckouts(context.folders), ...projectFoldersIn(context)];
  const projects = new Set(
    folders.filter((root) => isExcluded(context, root)).map((root) => findProject(context, root).name.toLowerCase()),
  );
  const sessions = new Set<string>();
  for (const id of new Set(items.flatMap(({ session }) => session ?? []))) {
    const session = readArchiveHead(context, id);
    if (!session || !isExcluded(context, session.folder)) continue;
    sessions.add(id);
    projects.add(session.project.toLowerCase());
  }
  return items.filter(
    ({ project, session }) => !projects.has(project?.toLowerCase() ?? "") && !sessions.has(session ?? ""),
  );
}

/** A person sees all of their work, and an agent only what lies outside the excluded folders. */
export const shownToCaller = <Item extends Work>(context: Context, items: Item[]): Item[] =>
  isRunByAgent(context) ? outsideExcluded(context, items) : items;
