import { join } from "node:path";
import { isExpired } from "../archive/store.js";
import type { Context } from "../config/context.js";
import { isAnyExcluded } from "../config/off-switches.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { readClock } from "../queue/clock.js";
import type { Route } from "../queue/route-marks.js";
import { vaultId } from "../vault/identity.js";
import type { Project } from "../vault/project.js";
import { FORGOTTEN } from "../vault/text-marks.js";
import type { Forgotten } from "../vault/tombstones.js";

const STORE_FORMAT = 1;
const MOST = { sessions: 200, ofProject: 60 };

/** A message holds the words that the person typed in one turn, redacted. */
export interface Message {
  /** This is the id of the turn's first entry, which a fork or a resumed copy keeps. */
  turn: string;
  time: number;
  text: string;
}

export interface TypedSession {
  id: string;
  /** A session shares this id with its forks and resumed copies, and together they count as one. */
  original: string;
  /** This is the id of the first entry, which a fork keeps even if it takes that turn back. */
  start?: string;
  project: Project;
  /** The session worked in these folders, which `exclude` may come to name. */
  folders: string[];
  route: Route;
  /** The session's own model stands in where a provider lacks ours. */
  model?: string;
  time: number;
  messages: Message[];
  /** A model has read this many of the messages. */
  read: number;
  /** A call was made after this session. */
  ledToCall?: boolean;
}

const storePath = ({ folders, vault }: Context): string =>
  join(folders.state, "habits", `${vaultId(vault)}.words.json`);

/** The sessions are in the order in which they were captured, which a wrong clock cannot change. */
function readSessions(context: Context): TypedSession[] {
  const sessions = readRecord<{ sessions: TypedSession[] }>(storePath(context), STORE_FORMAT)?.sessions;
  return Array.isArray(sessions) ? sessions : [];
}

/** The caller holds the worker's lock, or leaves the worker to repeat the change. */
export function changeSessions(context: Context, change: (sessions: TypedSession[]) => TypedSession[]): TypedSession[] {
  const before = readSessions(context);
  const sessions = change(before);
  if (sessions.length === 0) removeSessions(context);
  else if (sessions.length !== before.length || sessions.some((session, at) => session !== before[at]))
    writeRecord(storePath(context), STORE_FORMAT, { sessions });
  return sessions;
}

export const removeSessions = (context: Context): void => removeFile(storePath(context));

/** The oldest sessions give way, first within a project and then among all. */
export function withinLimits(sessions: TypedSession[]): TypedSession[] {
  const counts = new Map<string, number>();
  const fits = ({ project: { name } }: TypedSession): boolean => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count <= MOST.ofProject;
  };
  return sessions.toReversed().filter(fits).slice(0, MOST.sessions).reverse();
}

/** A forgotten session takes its forks along, since they hold its words. */
export function withoutForgotten(sessions: TypedSession[], forgotten: Forgotten): TypedSession[] {
  if (forgotten.tombstones.length === 0) return sessions;
  const isGone = ({ id, project, messages }: TypedSession): boolean =>
    forgotten.hasSession(id) || (messages[0]?.time ?? 0) <= forgotten.projectUntil({ name: project.name });
  const gone = new Set(sessions.filter(isGone).map(({ original }) => original));
  return sessions.flatMap((session) => {
    if (gone.has(session.original)) return [];
    const messages = session.messages.flatMap((message) => {
      const text = forgotten.hasTurn(message.turn) ? "" : forgotten.censor(message.text, message.time);
      if (text === message.text) return message;
      return text.replaceAll(FORGOTTEN, "").trim() ? { ...message, text } : [];
    });
    if (session.messages.every((message, at) => message === messages[at])) return session;
    return messages.length > 0 ? { ...session, messages, read: Math.min(session.read, messages.length) } : [];
  });
}

/** What was forgotten, has expired or has since been excluded leaves the store. The result is what remains. */
export function pruneSessions(context: Context, forgotten: Forgotten): TypedSession[] {
  const clock = readClock(context.folders);
  return changeSessions(context, (sessions) =>
    withoutForgotten(sessions, forgotten).filter(
      ({ time, folders }) => !isExpired(context, time, clock) && !isAnyExcluded(context, folders),
    ),
  );
}
