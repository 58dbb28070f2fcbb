import type { Context } from "../config/context.js";
import { readClock } from "../queue/clock.js";
import { requireFolder } from "../search/fresh-index.js";
import type { OwnTranscript } from "../triage/own-transcript.js";
import { amendmentsIn, historyOf, withoutAmendments } from "../vault/amendment.js";
import { parseNote } from "../vault/note.js";
import { quotesOf } from "../vault/note-text.js";
import { isTrashed } from "../vault/paths.js";
import { projectIndexPath } from "../vault/project.js";
import { linkLabel } from "../vault/session-lines.js";
import { readSnapshot, SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { lettersOf, marksOf } from "../vault/text-marks.js";
import { Forgotten, idHash, nameHash, projectHashes, readForgotten, type Tombstone } from "../vault/tombstones.js";
import { type ArchiveChanges, scrubArchive } from "./conversations.js";
import { earlierWordings, sentencesIn } from "./note-marks.js";
import { forgottenJobs } from "./queued-work.js";
import { RemainingNotes } from "./remaining-notes.js";
import { sessionsBehind, sourceSentences } from "./source-sentences.js";
import { forgottenAlready, notesNamed, projectNamed, sessionNamed, unknownSession } from "./targets.js";
import { findTraces, newHashes } from "./traces.js";
import { VaultChanges } from "./vault-changes.js";
import { isSharedLog, type VaultFile, VaultFiles } from "./vault-files.js";
import { emptyTombstone, nameMarks, withNotes } from "./write-tombstone.js";

export type Target = { note: string } | { session: string } | { project: string };

type Transcripts = (sessionId: string) => OwnTranscript | undefined;

export interface ForgetPlan {
  /** This is the note's path, the session's id or the project's name. */
  name: string;
  tombstone: Tombstone;
  notes: { path: string; title: string }[];
  /** These logs and indexes are left empty. */
  emptied: string[];
  edited: string[];
  /** These lines leave memory.md. */
  facts: string[];
  /** These files stay, and mention a name that is too short or too common to be cut out. */
  mentions: string[];
  /** These patterns were written from the notes. They stay, and may repeat some of their content. */
  patterns: string[];
  /** These sessions are removed whole. For a note, they are the sessions that it came from. */
  sessions: string[];
  conversations: ArchiveChanges;
  jobs: number;
  /** These are the files as they were read for the plan. */
  files: VaultFiles;
}

interface Draft {
  name: string;
  tombstone: Tombstone;
  sessions: string[];
}

/** The tombstone marks what the notes say, and what their sessions said of it. */
export async function tombstoneOfWords(
  context: Context,
  notes: VaultFile[],
  survivors: RemainingNotes,
  files: VaultFile[],
  transcripts: Transcripts = () => undefined,
): Promise<Tombstone> {
  const telling = await sourceSentences(context, notes, survivors, files, (id) => transcripts(id)?.texts() ?? []);
  return {
    ...emptyTombstone("note", readClock(context.folders).latest),
    touched: sessionsBehind(notes).map(idHash),
    passages: marksOf([
      ...telling,
      ...survivors.lacking([...notes, ...notes.flatMap(earlierWordings)].flatMap(sentencesIn)),
    ]),
    phrases: marksOf(notes.flatMap(({ body }) => quotesOf(body))),
  };
}

/** Other sessions' lines may link to a note by a title that one of these sessions gave it. */
function titlesGivenBy(sessions: Set<string>, files: VaultFile[]): string[] {
  return files.flatMap(({ text, body }) => {
    const ids = amendmentsIn(body).flatMap(({ sessionId = "" }) => (sessions.has(sessionId) ? sessionId : []));
    if (ids.length === 0) return [];
    const restored = lettersOf(parseNote("", ids.reduce(withoutAmendments, text)).title);
    return historyOf(text)
      .filter(({ sessionId = "", before, after }) => sessions.has(sessionId) && before.title !== after.title)
      .map(({ after }) => linkLabel(after.title))
      .filter((label) => !restored.includes(lettersOf(label)));
  });
}

async function draftForNote(
  context: Context,
  reference: string,
  files: VaultFiles,
  transcripts: Transcripts,
): Promise<Draft> {
  const notes = await notesNamed(context, reference, files);
  const survivors = new RemainingNotes(files.all(), notes);
  const sessions = sessionsBehind(notes);
  const tombstone = await tombstoneOfWords(context, notes, survivors, files.all(), transcripts);
  return { name: notes[0]?.path ?? reference, tombstone: withNotes(tombstone, notes, survivors), sessions };
}

/** The sessions, with their notes and forks, are added to a tombstone that may name a project. */
async function withSessions(
  context: Context,
  { name, tombstone, sessions: named }: Draft,
  notes: VaultFile[],
  files: VaultFile[],
  transcripts: Transcripts,
): Promise<Draft> {
  const turns = named.flatMap((id) => transcripts(id)?.turns() ?? []);
  const begun = { ...tombstone, sessions: named.map(idHash), turns: [...new Set(turns)].map(idHash) };
  const traces = await findTraces(context, begun, files);
  const more = newHashes(traces, new Forgotten([begun]));
  const sessions = new Set([...named, ...traces.sessions]);
  const theirs = files.filter((file) => !isSharedLog(file.path) && sessions.has(file.sessionId ?? ""));
  const gone = [...new Set([...notes, ...theirs, ...traces.notes])];
  const whole = {
    ...begun,
    sessions: [...begun.sessions, ...more.sessions],
    turns: [...begun.turns, ...more.turns],
    touched: more.touched,
    passages: [...begun.passages, ...marksOf(titlesGivenBy(sessions, files))],
  };
  return { name, tombstone: withNotes(whole, gone, new RemainingNotes(files, gone)), sessions: [...sessions] };
}

function draftForSession(context: Context, typed: string, files: VaultFile[], transcripts: Transcripts) {
  const known = sessionNamed(context, typed, files);
  const id = known ?? (transcripts(typed) && typed);
  if (!known && readForgotten(context.vault).hasSession(typed)) throw forgottenAlready("session");
  if (!id) throw unknownSession(typed);
  const draft = { name: id, tombstone: emptyTombstone("session", readClock(context.folders).latest), sessions: [id] };
  return withSessions(context, draft, [], files, transcripts);
}

function draftForProject(context: Context, typed: string, files: VaultFile[]): Promise<Draft> {
  const { project, notes, sessions } = projectNamed(context, typed, files);
  const tombstone = {
    ...emptyTombstone("project", readClock(context.folders).latest),
    project: projectHashes(project),
    // An index is never removed as a note is.
    notes: [nameMarks(projectIndexPath(project.name))],
  };
  // A fork in the project is older than the tombstone in all that it copied, so no transcript need be read.
  return withSessions(context, { name: project.name, tombstone, sessions }, notes, files, () => undefined);
}

function draftFor(context: Context, target: Target, files: VaultFiles, transcripts: Transcripts): Promise<Draft> {
  if ("note" in target) return draftForNote(context, target.note, files, transcripts);
  return "session" in target
    ? draftForSession(context, target.session, files.all(), transcripts)
    : draftForProject(context, target.project, files.all());
}

/** The pattern matches the words of a name, whatever their case and whatever is between them. */
function patternFor(name = ""): RegExp | undefined {
  const words = name.match(/[\p{L}\p{N}]+/gu);
  return words ? new RegExp(`(?<![\\p{L}\\p{N}])${words.join("[^\\p{L}\\p{N}]+")}(?![\\p{L}\\p{N}])`, "iu") : undefined;
}

/** The plan is worked out from the same tombstone that forgetting would write. Planning changes nothing. */
export async function planForget(
  context: Context,
  target: Target,
  transcripts: Transcripts = () => undefined,
): Promise<ForgetPlan> {
  requireFolder(context);
  const files = new VaultFiles(context.vault);
  const draft = await draftFor(context, target, files, transcripts);
  const { tombstone } = draft;
  const changes = new VaultChanges(context, [tombstone], { isWrittenAfter: async () => false });
  const notes = [...(await changes.condemned(files.all())).keys()];
  const removed = new Set(notes.map(({ path }) => path));
  const edits = await changes.edits(files, files.all(), removed);
  const names = new Set(tombstone.notes.map(({ name }) => name));
  const isPatternOnThem = ({ path, synthesizedFrom }: VaultFile): boolean =>
    !removed.has(path) && !isTrashed(path) && synthesizedFrom.some((source) => names.has(nameHash(source)));
  const forgotten = new Forgotten([tombstone]);
  const editsByPath = new Map(edits.map((edit) => [edit.path, edit]));
  const textAfter = ({ path, text }: VaultFile): string =>
    removed.has(path) ? "" : editsByPath.has(path) ? (editsByPath.get(path)?.apply(text) ?? "") : text;
  const snapshot = files.get(SNAPSHOT_PATH);
  const keptFacts = new Set(readSnapshot(snapshot ? textAfter(snapshot) : "").map(({ text }) => text));
  const name = "note" in target ? files.get(draft.name)?.title : "project" in target ? draft.name : undefined;
  const mention = patternFor(name);
  return {
    ...draft,
    notes: notes.map(({ path, title }) => ({ path, title })),
    emptied: edits.flatMap(({ path, removes }) => (removes ? path : [])),
    edited: edits.flatMap(({ path, removes }) => (removes ? [] : path)),
    facts: readSnapshot(snapshot?.text ?? "").flatMap(({ text, isHeading }) =>
      isHeading || keptFacts.has(text) ? [] : text,
    ),
    mentions: files.all().flatMap((file) => (mention?.test(textAfter(file)) ? file.path : [])),
    patterns: files.all().flatMap((file) => (isPatternOnThem(file) ? file.path : [])),
    conversations: await scrubArchive(context, forgotten, true),
    jobs: forgottenJobs(context, forgotten).length,
    files,
  };
}
