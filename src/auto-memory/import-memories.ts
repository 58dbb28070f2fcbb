import { join, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { fallsInPause, isAnyExcluded, isExcluded, readPauses } from "../config/off-switches.js";
import { redact } from "../core/redact/redact.js";
import { findRepository } from "../core/repository.js";
import { refreshForHooks } from "../notes/edit.js";
import { type SavedNote, saveNotes } from "../notes/save-notes.js";
import { commitPending } from "../vault/commit.js";
import { ensureVault } from "../vault/create.js";
import type { DatedDraft } from "../vault/draft.js";
import { WIKILINK } from "../vault/links.js";
import { type Note, readNotes } from "../vault/note.js";
import { isTrashed, listNotePaths, TRASH } from "../vault/paths.js";
import { findProject, type Project } from "../vault/project.js";
import { AGENT_TAG } from "../vault/tags.js";
import { readForgotten } from "../vault/tombstones.js";
import { findMemoryFolders, startingFolders } from "./find-folders.js";
import { isForgotten } from "./forgotten.js";
import { type Memory, readMemories, versionOf } from "./read-memories.js";
import { noteVersions, seenVersions } from "./seen-versions.js";

export interface MemoryPlan {
  /** This counts all the memories that were found, imported or not. */
  found: number;
  /** Without a project, the drafts apply everywhere. */
  batches: { project?: Project; drafts: DatedDraft[] }[];
  /** These are the versions of the memories, imported or not. */
  versions: string[];
  problems: string[];
}

/** The trash and the archive count, so that a note that the user put away does not come back. The newest is last. */
function importedNotes({ vault }: Context): Note[] {
  const trashed = listNotePaths(join(vault, TRASH)).map((path) => `${TRASH}/${path}`);
  return readNotes(vault, [...listNotePaths(vault), ...trashed])
    .filter((note) => note.importedFrom)
    .sort((a, b) => Number(!a.supersededBy) - Number(!b.supersededBy) || (a.date ?? 0) - (b.date ?? 0));
}

/** A memory that changed since it was imported supersedes its note, which the user may have edited. */
function draftsOf(
  memories: Memory[],
  imported: Note[],
  seen: Set<string>,
  isWanted: (memory: Memory) => boolean,
): DatedDraft[] {
  const titles = new Map(memories.flatMap(({ names, title }) => names.map((name) => [name, title] as const)));
  const byTitle = (link: string): string => {
    const title = titles.get(link.slice(2, -2));
    return title ? `[[${title.replace(/[[\]|#^]/g, " ")}|${link.slice(2)}` : link;
  };
  return memories.filter(isWanted).flatMap((memory) => {
    const { title, body, type, time, sessionId } = memory;
    const [origin, version] = [redact(memory.origin), versionOf(memory)];
    const earlier = imported.findLast(
      ({ importedFrom, importedVersion = "" }) => importedFrom === origin && seen.has(importedVersion),
    );
    const isKnown = (note: Note): boolean =>
      note.importedVersion === version && (note === earlier || !earlier || !note.supersededBy);
    if (body.trim() === "" || imported.some(isKnown)) return [];
    return {
      title,
      body: body.replace(WIKILINK, byTitle),
      type,
      time,
      tags: [AGENT_TAG],
      certainty: 2,
      supersedes: earlier && !isTrashed(earlier.path) ? earlier.path : undefined,
      properties: { "stated-by": "agent", "imported-from": origin, "imported-version": version, session_id: sessionId },
    };
  });
}

/** All of a repository shares one memory. These repositories had a session in an excluded folder or worktree. */
const partlyExcluded = (context: Context): string[] =>
  startingFolders(context)
    .filter((folder) => isExcluded(context, folder))
    .flatMap((folder) => findRepository(folder, context.folders.home)?.mainRoot ?? []);

/** The plan lists what an import would write. `only` is a project's name or folder. Nothing is changed. */
export function planMemoryImport(context: Context, only?: string): MemoryPlan {
  const plan: MemoryPlan = { found: 0, batches: [], versions: [], problems: [] };
  const folders = findMemoryFolders(context);
  if (folders.length === 0) return plan;
  const [imported, forgotten] = [importedNotes(context), readForgotten(context.vault)];
  const wanted = only && (/^[\w-][\w.-]*$/.test(only) ? only : findProject(context, resolve(only)).name);
  const [mixed, pauses, seen] = [partlyExcluded(context), readPauses(context.folders), seenVersions(context)];
  for (const { path, owners } of folders) {
    if (isAnyExcluded(context, owners ?? [])) continue;
    if (owners ? owners.some((owner) => mixed.includes(owner)) : context.settings.exclude.length > 0) {
      const sharers = owners ? "an excluded folder" : "all projects";
      plan.problems.push(`${path} is shared by ${sharers}, so it may hold what \`exclude\` keeps out.`);
      continue;
    }
    const projects = (owners ?? []).map((owner) => findProject(context, owner));
    const [project] = projects;
    if (wanted && !projects.some(({ name }) => name.toLowerCase() === wanted.toLowerCase())) continue;
    if (owners && (!project || projects.some(({ name }) => name !== project.name))) {
      const cause = project ? `could belong to ${owners.join(" or ")}` : "belongs to a folder that is no longer there";
      plan.problems.push(`${path} ${cause}.`);
      continue;
    }
    const { memories: found, problems } = readMemories(path);
    // The version is a hash, and must not depend on a secret that the note leaves out.
    const memories = found.map((one) => ({ ...one, title: redact(one.title), body: redact(one.body) }));
    const own = imported.filter((note) => note.project === project?.name);
    const isWanted = (memory: Memory): boolean =>
      !fallsInPause(pauses, memory.time) && !isForgotten(forgotten, memory, project);
    const drafts = draftsOf(memories, own, seen, isWanted);
    plan.versions.push(...memories.filter(isWanted).map(versionOf));
    plan.found += memories.length;
    plan.problems.push(...problems);
    if (drafts.length > 0) plan.batches.push({ project, drafts });
  }
  return plan;
}

/** The notes are written and committed. Claude Code's own files are only ever read. */
export async function importMemories(
  context: Context,
  { batches, versions }: MemoryPlan,
): Promise<{ saved: SavedNote[]; commitProblem?: string }> {
  noteVersions(context, versions);
  if (batches.length === 0) return { saved: [] };
  await ensureVault(context);
  const saved: SavedNote[] = [];
  for (const { project, drafts } of batches)
    saved.push(...(await saveNotes(context, drafts, { source: "auto-memory", project })));
  await refreshForHooks(context);
  return { saved: saved.filter(({ created }) => created), commitProblem: (await commitPending(context)).problem };
}
