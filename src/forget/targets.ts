import type { Context } from "../config/context.js";
import { errorCode, MementoError } from "../core/errors.js";
import { nearestSpelling } from "../core/spelling.js";
import { cut, oneLine } from "../core/text.js";
import { refuseSymlink } from "../notes/chosen-path.js";
import { chooseNote, inVaultTerms } from "../notes/names.js";
import { findNote } from "../notes/open-note.js";
import { safeSessionId } from "../queue/session-marks.js";
import { isConflictCopy } from "../search/note-role.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { laterSessions } from "../vault/later-sessions.js";
import { claimOf, quotesOf } from "../vault/note-text.js";
import { ARCHIVE, homePathOf, isDailyLog, isTrashed, nameKey, projectOfIndex } from "../vault/paths.js";
import { type Project, projectIndexPath, projectOfNote } from "../vault/project.js";
import { loggedSessionOf, sessionOfLine, splitSessionLine } from "../vault/session-lines.js";
import { readSnapshot, SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { lettersOf, markOf } from "../vault/text-marks.js";
import { isRuled, nameHash, readForgotten, readTombstones } from "../vault/tombstones.js";
import { listConversations } from "./conversations.js";
import { originOf } from "./note-marks.js";
import { localSessions } from "./traces.js";
import { isSharedLog, type VaultFile, type VaultFiles } from "./vault-files.js";

/* This module resolves what a person typed to the thing that it names. */

/** `status` shows this much of an id. */
const SHORT_ID_CHARS = 8;

const shown = (typed: string): string => `"${cut(oneLine(typed), 200)}"`;
const linesOf = ({ text }: VaultFile): string[] => text.split(/\r?\n/);
const factsIn = (files: VaultFile[]): ReturnType<typeof readSnapshot> =>
  readSnapshot(files.find(({ path }) => path === SNAPSHOT_PATH)?.text ?? "");

export const forgottenAlready = (what: string, hint = "There is nothing left to remove."): MementoError =>
  new MementoError("not-found", `That ${what} is forgotten already`, hint);

async function pathOfNote(context: Context, reference: string, files: VaultFiles): Promise<string> {
  try {
    return await findNote(context, reference);
  } catch (error) {
    if (errorCode(error) !== "not-found") throw error;
    const name = inVaultTerms(context.vault, reference);
    const trashed = files.all().filter(({ path }) => isTrashed(path));
    const latest = new Map(trashed.map((file) => [homePathOf(file.path), file]));
    try {
      const named = [...latest].map(([path, file]) => ({ ...file, path, file }));
      return (trashed.find(({ path }) => [name, `${name}.md`].includes(path)) ?? chooseNote(name, named).file).path;
    } catch (inTrash) {
      throw errorCode(inTrash) === "not-found" ? error : inTrash;
    }
  }
}

/** A repeated command must neither pick nor suggest a note that has the forgotten name as its title or alias. */
async function unforgottenPath(context: Context, reference: string, files: VaultFiles): Promise<string> {
  const typed = inVaultTerms(context.vault, reference);
  const [name, title] = [nameHash(typed), markOf(typed)];
  const gone = readTombstones(context.vault).flatMap(({ notes }) => notes);
  const wasName = gone.some((note) => note.name === name);
  const wasKnown = wasName || gone.some((note) => title !== undefined && note.title === title);
  const path = await pathOfNote(context, reference, files).catch((error: unknown) => {
    throw wasKnown && errorCode(error) === "not-found" ? forgottenAlready("note") : error;
  });
  if (wasName && nameHash(path) !== name && nameHash(homePathOf(path)) !== name)
    throw forgottenAlready("note", `To forget ${oneLine(path)} too, give its path.`);
  return path;
}

/**
 * Another version of a note may lie beside it, in the archive or in the trash, or be its quote as the offline back end
 * extracted it.
 */
function isVersionOf(note: VaultFile, other: VaultFile): boolean {
  const isAtSamePlace = nameKey(homePathOf(other.path)) === nameKey(homePathOf(note.path));
  const isSameOrigin = originOf(other) !== undefined && originOf(other) === originOf(note);
  const isSetAside = [note, other].some(
    ({ path }) => isTrashed(path) || path.startsWith(ARCHIVE) || isConflictCopy(path),
  );
  const isSameClaim = claimOf(other.body) === claimOf(note.body);
  if (isAtSamePlace && (isSameOrigin || [note, other].some(({ path }) => isConflictCopy(path)))) return true;
  if (other.title === note.title && (isAtSamePlace || (isSameOrigin && (isSetAside || isSameClaim)))) return true;
  const isLifted = other.source === "offline" && note.source !== "offline" && other.sessionId === note.sessionId;
  const lifted = isLifted ? lettersOf(claimOf(other.body)) : "";
  return lifted !== "" && quotesOf(note.body).some((quote) => lettersOf(quote).includes(lifted));
}

/** Each import of a changed memory supersedes the note of the import before. */
function earlierImports(note: VaultFile, files: VaultFile[]): VaultFile[] {
  const kin = note.importedFrom ? files.filter(({ importedFrom }) => importedFrom === note.importedFrom) : [];
  const versions = new Set([note]);
  for (const { supersedes } of versions)
    for (const other of kin)
      if (supersedes.map(nameHash).includes(nameHash(homePathOf(other.path)))) versions.add(other);
  return [...versions];
}

/** The note comes first, and its other versions follow. */
export async function notesNamed(context: Context, reference: string, files: VaultFiles): Promise<VaultFile[]> {
  const path = await unforgottenPath(context, reference, files);
  refuseSymlink(context.vault, path);
  if (isSharedLog(path)) {
    const project = projectOfIndex(path);
    const hint = project ? `Use \`memento forget --project ${project}\`.` : "Use --session or --project, or edit it.";
    throw new MementoError("bad-input", `${path} holds lines of many sessions, and is no note`, hint);
  }
  const note = files.get(path);
  if (!note) throw new MementoError("bad-input", files.problems.at(-1) ?? `${path} is gone`, "Nothing was changed.");
  const versions = files.all().filter((other) => !isSharedLog(other.path) && isVersionOf(note, other));
  return [...new Set([...earlierImports(note, files.all()), ...versions])];
}

/**
 * `typed` is a session's id or its start. The result is the whole id, or undefined when neither the vault nor this
 * machine has a trace of it.
 */
export function sessionNamed(context: Context, typed: string, files: VaultFile[]): string | undefined {
  const known = new Set(
    [
      ...files.flatMap((file) => [file.sessionId, ...laterSessions(file)]),
      ...files.flatMap(({ feedback }) => feedback.map(({ session }) => session)),
      ...files.flatMap((file) => (isSharedLog(file.path) ? linesOf(file).map(sessionOfLine) : [])),
      ...factsIn(files).map(({ session }) => session),
      ...localSessions(context).map(({ session }) => session),
      ...listConversations(context).map(({ id }) => id),
    ].filter((id) => id !== undefined),
  );
  const exact = [typed, safeSessionId(typed)].find((id) => known.has(id));
  const fitting = typed.length >= SHORT_ID_CHARS ? [...known].filter((id) => id.startsWith(typed)) : [];
  if (exact || fitting.length <= 1) return exact ?? fitting[0];
  throw new MementoError("bad-input", `${shown(typed)} starts ${fitting.length} sessions' ids`, "Give the whole id.");
}

export function unknownSession(typed: string): MementoError {
  const hint =
    "Unless it is forgotten already, its notes have the id as session_id, and its line in fleeting/ begins with it.";
  return new MementoError("not-found", `No session has the id ${shown(typed)}`, hint);
}

export interface ProjectContent {
  project: Omit<Project, "root">;
  notes: VaultFile[];
  sessions: string[];
}

export function projectNamed(context: Context, typed: string, files: VaultFile[]): ProjectContent {
  const names = new Map<string, string>();
  const projectOf = ({ project }: Pick<VaultFile, "project">): string | undefined => {
    if (project && !names.has(project)) names.set(project, projectOfNote(context, project));
    return project && names.get(project);
  };
  const known = [
    ...files.flatMap((file) => projectOfIndex(file.path) ?? projectOf(file) ?? []),
    ...factsIn(files).flatMap(({ project }) => project ?? []),
    ...localSessions(context).flatMap(({ project }) => project ?? []),
  ];
  const isIt = (other: string | undefined): boolean => other !== undefined && nameKey(other) === nameKey(typed);
  const name = known.find(isIt);
  if (name === undefined) {
    if (readForgotten(context.vault).projectUntil({ name: typed }) > 0) throw forgottenAlready("project");
    const near = typed.length < 200 ? nearestSpelling(typed, new Set(known)) : undefined;
    const hint = near ? `Did you mean ${oneLine(near)}?` : "The vault's projects/ folder lists them.";
    throw new MementoError("not-found", `No project is called ${shown(typed)}`, hint);
  }

  const indexes = files.filter(({ path }) => isIt(projectOfIndex(path)));
  const notes = files.filter((file) => !isSharedLog(file.path) && isIt(projectOf(file)));
  const logLines = files.flatMap((file) => (isDailyLog(file.path) ? linesOf(file) : []));
  const lines = [
    ...indexes.flatMap(linesOf),
    ...logLines.filter((line) => isIt(projectOf({ project: splitSessionLine(line)?.place }))),
  ];
  const index = indexes.find(({ path }) => path === projectIndexPath(name));
  const { remote, checkout } = parseFrontmatter(index?.text ?? "").properties;
  const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return {
    project: isRuled(context, name) ? { name } : { name, remote: textOf(remote), checkout: textOf(checkout) },
    notes,
    sessions: [...new Set(lines.flatMap((line) => loggedSessionOf(line) ?? []))],
  };
}
