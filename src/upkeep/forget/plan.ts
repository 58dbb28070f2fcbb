import type { Context } from "../../config/context.js";
import { MementoError } from "../../core/errors.js";
import { requireFolder } from "../../search/fresh-index.js";
import { quotesOf } from "../../vault/note-text.js";
import { projectIndexPath } from "../../vault/project.js";
import { marksOf } from "../../vault/text-marks.js";
import { Forgotten, idHash, nameHash, projectHashes, readForgotten, type Tombstone } from "../../vault/tombstones.js";
import { emptyTombstone, withNotes } from "./bury.js";
import { type ArchiveChanges, scrubArchive } from "./conversations.js";
import { Survivors, sentencesIn } from "./note-marks.js";
import { forgottenJobs } from "./queued-work.js";
import { isRegister } from "./scrubber.js";
import { notesNamed, projectNamed, sessionNamed, unknownSession } from "./targets.js";
import { sessionsBehind, tellingSentences } from "./telling-sentences.js";
import { findTraces, newHashes } from "./traces.js";
import { VaultChanges } from "./vault-changes.js";
import { isTrashed, type VaultFile, VaultFiles } from "./vault-files.js";

export type Target = { note: string } | { session: string } | { project: string };

/** The first entries of a session's turns in the agent's own transcript, or undefined when there is none. */
export type TranscriptTurns = (sessionId: string) => string[] | undefined;

export interface ForgetPlan {
  /** The note's path, the session's id or the project's name. */
  name: string;
  tombstone: Tombstone;
  notes: { path: string; title: string }[];
  /** The logs and indexes that are left with nothing. */
  emptied: string[];
  edited: string[];
  /** Patterns that were written from the notes. They stay, and may repeat something of them. */
  patterns: string[];
  /** The sessions that go whole, or for a note those that it came from. */
  sessions: string[];
  conversations: ArchiveChanges;
  jobs: number;
  problems: string[];
}

interface Draft {
  name: string;
  tombstone: Tombstone;
  sessions: string[];
}

const survivorsOf = (files: VaultFile[], gone: VaultFile[]): Survivors => {
  const isGone = new Set(gone);
  return new Survivors(files.filter((file) => !isGone.has(file) && !isRegister(file.path)));
};

async function draftForNote(context: Context, reference: string, files: VaultFiles): Promise<Draft> {
  const notes = await notesNamed(context, reference, files);
  const survivors = survivorsOf(files.all(), notes);
  const sessions = sessionsBehind(notes);
  const telling = await tellingSentences(context, notes, survivors, files.all());
  const quotes = notes.flatMap(({ body }) => quotesOf(body));
  const tombstone = {
    ...emptyTombstone("note", Date.now()),
    touched: sessions.map(idHash),
    passages: marksOf([...telling, ...survivors.lacking(notes.flatMap(sentencesIn))]),
    phrases: marksOf(quotes),
  };
  return { name: notes[0]?.path ?? reference, tombstone: withNotes(tombstone, notes, survivors), sessions };
}

/** Adds the sessions, with their notes and forks, to a tombstone that may name a project. */
async function withSessions(
  context: Context,
  { name, tombstone, sessions: named }: Draft,
  notes: VaultFile[],
  files: VaultFile[],
  turnsOf: TranscriptTurns,
): Promise<Draft> {
  const turns = named.flatMap((id) => turnsOf(id) ?? []);
  const begun = { ...tombstone, sessions: named.map(idHash), turns: [...new Set(turns)].map(idHash) };
  const traces = await findTraces(context, begun, files);
  const more = newHashes(traces, new Forgotten([begun]));
  const sessions = new Set([...named, ...traces.sessions]);
  const theirs = files.filter((file) => !isRegister(file.path) && sessions.has(file.sessionId ?? ""));
  const gone = [...new Set([...notes, ...theirs, ...traces.notes])];
  const whole = {
    ...begun,
    sessions: [...begun.sessions, ...more.sessions],
    turns: [...begun.turns, ...more.turns],
    touched: more.touched,
  };
  return { name, tombstone: withNotes(whole, gone, survivorsOf(files, gone)), sessions: [...sessions] };
}

function draftForSession(context: Context, typed: string, files: VaultFile[], turnsOf: TranscriptTurns) {
  const id = sessionNamed(context, typed, files) ?? (turnsOf(typed) && typed);
  if (readForgotten(context.vault).hasSession(typed) && !sessionNamed(context, typed, files))
    throw new MementoError("not-found", "That session is forgotten already", "There is nothing left to remove.");
  if (!id) throw unknownSession(typed);
  const draft = { name: id, tombstone: emptyTombstone("session", Date.now()), sessions: [id] };
  return withSessions(context, draft, [], files, turnsOf);
}

function draftForProject(context: Context, typed: string, files: VaultFile[]): Promise<Draft> {
  const { project, notes, sessions } = projectNamed(context, typed, files);
  // Only the name, for the links to it: an index is never removed as a note is.
  const name = nameHash(projectIndexPath(project.name));
  const index = { name, place: "", text: "", sentences: [], quotes: [], sources: [] };
  const tombstone = { ...emptyTombstone("project", Date.now()), project: projectHashes(project), notes: [index] };
  // A fork in the project is older than the tombstone in all that it copied, so no transcript need be read.
  return withSessions(context, { name: project.name, tombstone, sessions }, notes, files, () => undefined);
}

function draftFor(context: Context, target: Target, files: VaultFiles, turnsOf: TranscriptTurns): Promise<Draft> {
  if ("note" in target) return draftForNote(context, target.note, files);
  return "session" in target
    ? draftForSession(context, target.session, files.all(), turnsOf)
    : draftForProject(context, target.project, files.all());
}

/** What forgetting would do, worked out from the very tombstone that it would write. It changes nothing. */
export async function planForget(
  context: Context,
  target: Target,
  turnsOf: TranscriptTurns = () => undefined,
): Promise<ForgetPlan> {
  requireFolder(context);
  const files = new VaultFiles(context.vault);
  const draft = await draftFor(context, target, files, turnsOf);
  const { tombstone } = draft;
  const changes = new VaultChanges(context, [tombstone], { isWrittenAfter: async () => false });
  const notes = [...(await changes.condemned(files.all())).keys()];
  const removed = new Set(notes.map(({ path }) => path));
  const edits = await changes.edits(files, files.all(), removed);
  const names = new Set(tombstone.notes.map(({ name }) => name));
  const isPatternOnThem = ({ path, synthesizedFrom }: VaultFile): boolean =>
    !removed.has(path) && !isTrashed(path) && synthesizedFrom.some((source) => names.has(nameHash(source)));
  const forgotten = new Forgotten([tombstone]);
  return {
    ...draft,
    notes: notes.map(({ path, title }) => ({ path, title })),
    emptied: edits.flatMap(({ path, removes }) => (removes ? path : [])),
    edited: edits.flatMap(({ path, removes }) => (removes ? [] : path)),
    patterns: files.all().flatMap((file) => (isPatternOnThem(file) ? file.path : [])),
    conversations: await scrubArchive(context, forgotten, true),
    jobs: forgottenJobs(context, forgotten).length,
    problems: files.problems,
  };
}
