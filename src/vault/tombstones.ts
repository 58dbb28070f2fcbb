import { join } from "node:path";
import type { Context } from "../config/context.js";
import { isObject, listFolder, readRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { isFromWrongClock } from "../core/time.js";
import type { DatedDraft } from "./draft.js";
import { slugify } from "./file-name.js";
import { idOf, nameKey, stemOf } from "./paths.js";
import type { Project } from "./project.js";
import { hashText, MarkFinder, markOf } from "./text-marks.js";

/* Tombstones hold what was forgotten, as hashes. Each is a file that never changes, so two machines cannot conflict. */

export const TOMBSTONE_FOLDER = ".forgotten";
const TOMBSTONE_FORMAT = 1;
/** A cluster is the same as a forgotten pattern's if it has more than this share of that pattern's sources. */
const SAME_CLUSTER = 0.5;

/** These marks identify a note after it was renamed or edited. */
export interface NoteMarks {
  /** This is the hash of the file name: see `nameHash`. */
  name: string;
  /** This is the hash of the path, which stays the same in the archive, the trash and a conflict copy. */
  place: string;
  /** This is the title's mark. It is absent if another note had that title too. */
  title?: string;
  /** This is the hash of the date and session, which an edit leaves alone. */
  origin?: string;
  session?: string;
  /** These are the marks of the sentences and quotes that no other note had. */
  sentences: string[];
  quotes: string[];
  /** This is the hash of the whole text. */
  text: string;
  /** For a pattern, this holds the `nameHash` of each source. */
  sources: string[];
  /** This habit was in force, and went only because a session did. It may be learned again. */
  mayReturn?: boolean;
}

export interface Tombstone {
  id: string;
  kind: "note" | "session" | "project";
  time: number;
  notes: NoteMarks[];
  /** This holds the `idHash` of each session that is forgotten whole. */
  sessions: string[];
  /** This holds the `idHash` of the first entry of each of their turns, which a fork keeps. */
  turns: string[];
  /** This holds the `idHash` of each session that stays, but whose summaries may mention what is forgotten. */
  touched: string[];
  /** See `projectHashes`. */
  project: string[];
  /** These mark what was said. It is left out of every conversation up to `time`. */
  passages: string[];
  /** These mark titles and quotes, which are left out of other notes too. */
  phrases: string[];
}

/** Ids are random, so the hash that hooks can afford is enough. */
export const idHash = (id: string): string => fingerprint(`forgotten\n${id}`);

export const nameHash = (pathOrLink: string): string => hashText(nameKey(stemOf(idOf(pathOrLink))));

/**
 * A project's name can go to another repository once its index is gone, and its repository can come back under another
 * name.
 */
export const projectHashes = ({ name, remote, checkout }: Omit<Project, "root">): string[] =>
  [nameKey(name), remote, checkout].flatMap((part) => (part ? hashText(`project ${part}`) : []));

/** Rules can make several projects of one repository, and only their names tell those apart. */
export const isRuled = ({ settings }: Context, name: string): boolean =>
  settings.project_rules.some(({ slug }) => slug && slugify(slug, "misc") === slugify(name, "misc"));

export const tombstonePath = (id: string): string => `${TOMBSTONE_FOLDER}/${id}.json`;

export function formatTombstone({ id: _id, time, ...marks }: Tombstone): string {
  return `${JSON.stringify({ format: TOMBSTONE_FORMAT, at: new Date(time).toISOString(), ...marks })}\n`;
}

const textsIn = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];

function readTombstone(vault: string, id: string): Tombstone | undefined {
  const record = readRecord<Record<string, unknown>>(join(vault, tombstonePath(id)), TOMBSTONE_FORMAT);
  const time = Date.parse(String(record?.at));
  if (!record || Number.isNaN(time)) return undefined;
  const notes = (Array.isArray(record.notes) ? record.notes : []).filter(isObject).map((note) => ({
    ...(note as unknown as NoteMarks),
    sentences: textsIn(note.sentences),
    quotes: textsIn(note.quotes),
    sources: textsIn(note.sources),
  }));
  return {
    id,
    kind: record.kind as Tombstone["kind"],
    time,
    notes,
    sessions: textsIn(record.sessions),
    turns: textsIn(record.turns),
    touched: textsIn(record.touched),
    project: textsIn(record.project),
    passages: textsIn(record.passages),
    phrases: textsIn(record.phrases),
  };
}

/** The oldest tombstone comes first. */
export function listTombstoneIds(vault: string): string[] {
  return listFolder(join(vault, TOMBSTONE_FOLDER))
    .flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? [])
    .sort();
}

/** A capture asks at every step, and a tombstone changes only if it is dated in the future. */
const known = new Map<string, Tombstone | undefined>();

/** A tombstone from a newer release throws, since skipping it would bring back what it names. */
export function readTombstones(vault: string, ids = listTombstoneIds(vault)): Tombstone[] {
  return ids.flatMap((id) => {
    const key = `${vault}/${id}`;
    if ((known.get(key)?.time ?? Infinity) > Date.now()) known.set(key, readTombstone(vault, id));
    return known.get(key) ?? [];
  });
}

/** `forgottenAt` is 0 if nothing was forgotten. A time from a clock that was ahead also counts as earlier. */
const precedes = (time: number, forgottenAt: number): boolean =>
  forgottenAt > 0 && (time <= forgottenAt || (isFromWrongClock(time) && !isFromWrongClock(forgottenAt)));

/** This class tells what some tombstones cover, for code that must not bring it back. */
export class Forgotten {
  /** This is the time of the latest tombstone. */
  readonly latest: number;
  private readonly sessions: Set<string>;
  private readonly turns: Set<string>;
  private readonly touched: Set<string>;
  private readonly finders = new Map<number, MarkFinder>();

  constructor(readonly tombstones: Tombstone[]) {
    this.latest = Math.max(...tombstones.map(({ time }) => time));
    this.sessions = new Set(tombstones.flatMap(({ sessions }) => sessions));
    this.turns = new Set(tombstones.flatMap(({ turns }) => turns));
    this.touched = new Set(tombstones.flatMap(({ touched }) => touched));
  }

  hasSession(id: string | undefined): boolean {
    return id !== undefined && this.sessions.has(idHash(id));
  }

  /** A touched session stays, but has lost a part of what it said. */
  touches(id: string | undefined): boolean {
    return id !== undefined && this.touched.has(idHash(id));
  }

  hasTurn(entry: string): boolean {
    return this.turns.size > 0 && this.turns.has(idHash(entry));
  }

  get hasProjects(): boolean {
    return this.tombstones.some(({ project }) => project.length > 0);
  }

  /** All that was said in the project up to this time is forgotten. The time is 0 if the project never was. */
  projectUntil(project: Omit<Project, "root">): number {
    const hashes = this.hasProjects ? projectHashes(project) : [];
    const naming = this.tombstones.filter((tombstone) => tombstone.project.some((hash) => hashes.includes(hash)));
    return Math.max(0, ...naming.map(({ time }) => time));
  }

  /** `text` was said at `time`. It loses the sentences that were forgotten since. */
  censor(text: string, time: number): string {
    const since = this.tombstones.filter((tombstone) => precedes(time, tombstone.time));
    if (since.length === 0) return text;
    const finder =
      this.finders.get(since.length) ??
      new MarkFinder(
        since.flatMap(({ phrases }) => phrases),
        since.flatMap(({ passages }) => passages),
      );
    this.finders.set(since.length, finder);
    return finder.withoutSentences(text);
  }

  /** The result is true if a note drawn from a conversation would bring back what was forgotten after it was said. */
  hasDraft(draft: DatedDraft, origin: { sessionId?: string; project?: Omit<Project, "root"> }): boolean {
    const { time = Date.now(), evidence = [] } = draft;
    if (
      this.hasSession(origin.sessionId) ||
      (origin.project && precedes(time, this.projectUntil({ name: origin.project.name })))
    )
      return true;
    const notes = this.tombstones.flatMap((one) => (one.kind === "note" && precedes(time, one.time) ? one.notes : []));
    if (notes.length === 0) return false;
    const title = markOf(draft.title);
    return (
      notes.some((note) => title !== undefined && note.title === title) ||
      [draft.body, ...evidence].some((text) => this.censor(text, time) !== text)
    );
  }

  /** The result is true if a pattern over these notes, named by path or link, was forgotten. */
  hasPatternOver(sources: string[]): boolean {
    const patterns = this.tombstones.flatMap(({ notes }) => notes).filter((note) => note.sources.length > 0);
    const names = new Set(patterns.length > 0 ? sources.map(nameHash) : []);
    return patterns.some(
      (pattern) => pattern.sources.filter((name) => names.has(name)).length > pattern.sources.length * SAME_CLUSTER,
    );
  }
}

export const readForgotten = (vault: string): Forgotten => new Forgotten(readTombstones(vault));
