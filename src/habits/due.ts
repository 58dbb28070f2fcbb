import type { Context } from "../config/context.js";
import { memoize } from "../core/memoize.js";
import { callOn } from "../llm/follow-route.js";
import type { Route } from "../queue/route-marks.js";
import { contentTerms } from "../search/terms.js";
import { lettersOf } from "../vault/text-marks.js";
import type { Message, TypedSession } from "./store.js";

/* This module decides, without a model, when a project's sessions are worth a call, and which of them it is sent. */

export const SESSIONS_FOR_A_HABIT = 3;
/** A request in other words each time gives no sign, so a call is due after this many sessions anyway. */
const UNREAD_SESSIONS = 6;
/** However much a person repeats, calls stay this rare. */
const MOST_CALLS = { calls: 3, inSessions: 6 };
/** A request about how to work is a short clause. */
const CLAUSE_TERMS = 6;
/** Nobody types a message this long twice with the same opening: a command or a script filled it in. */
const TEMPLATE = { chars: 200, openingLetters: 80 };
const REQUEST_CHARS = { project: 36_000, others: 10_000 };

/** A call reads these sessions. All took one route, and the oldest comes first. */
export interface Reading {
  /** The call is about the project of this session, which is its newest. */
  latest: TypedSession;
  sessions: TypedSession[];
  /** These pairs of terms recur in three sessions. */
  repeated: string[];
}

/** Sessions may share a call only if they have the same key. */
export function routeKeys(context: Context): (route: Route) => string {
  // Finding a back end looks at the disk, and most sessions have the same route.
  const keyOf = memoize((json: string) => {
    const { backend, destination } = callOn(context, JSON.parse(json) as Route);
    return JSON.stringify([backend, destination?.login, destination?.provider, destination?.key]);
  });
  return (route) => keyOf(JSON.stringify(route));
}

function groupsOf(sessions: TypedSession[], keyOf: (session: TypedSession) => string): TypedSession[][] {
  const groups = new Map<string, TypedSession[]>();
  for (const session of sessions) groups.set(keyOf(session), [...(groups.get(keyOf(session)) ?? []), session]);
  return [...groups.values()];
}

function pairsIn({ text }: Message): string[] {
  return text.split(/[,;:.?!]\s|[\n，。、]/).flatMap((clause) => {
    const terms = contentTerms(clause);
    if (terms.length > CLAUSE_TERMS) return [];
    return terms
      .slice(1)
      .map((term, at) => [term, terms[at]].sort().join(" "))
      .filter((pair) => !/\d/.test(pair));
  });
}

/** The result holds each key that the messages of at least `fewest` sessions have. */
function sharedKeys(
  sessions: TypedSession[],
  fewest: number,
  keysOf: (session: TypedSession) => string[],
): Set<string> {
  const holders = new Map<string, Set<string>>();
  for (const session of sessions)
    for (const key of keysOf(session)) holders.set(key, (holders.get(key) ?? new Set()).add(session.original));
  return new Set([...holders].flatMap(([key, originals]) => (originals.size >= fewest ? key : [])));
}

const openingOf = ({ text }: Message): string[] =>
  text.length > TEMPLATE.chars ? [lettersOf(text).slice(0, TEMPLATE.openingLetters)] : [];

function withoutTemplates(sessions: TypedSession[]): TypedSession[] {
  const templates = sharedKeys(sessions, 2, ({ messages }) => messages.flatMap(openingOf));
  const isTyped = (message: Message): boolean => !openingOf(message).some((opening) => templates.has(opening));
  return sessions
    .map((session) => ({
      ...session,
      messages: session.messages.filter(isTyped),
      read: session.messages.slice(0, session.read).filter(isTyped).length,
    }))
    .filter(({ messages }) => messages.length > 0);
}

const isUnread = ({ read, messages }: TypedSession): boolean => read < messages.length;
const countOf = (sessions: TypedSession[]): number => new Set(sessions.map(({ original }) => original)).size;

function firstThatFit(sessions: TypedSession[], most: number): TypedSession[] {
  let chars = 0;
  return sessions.filter(({ messages }) => {
    chars += messages.reduce((sum, { text }) => sum + text.length, 0);
    return chars <= most;
  });
}

function readingsOn(route: TypedSession[]): Reading[] {
  if (countOf(route) < SESSIONS_FOR_A_HABIT || !route.some(isUnread)) return [];
  const pairs = new Map(route.map((session) => [session, session.messages.map(pairsIn)]));
  const pairsOf = (session: TypedSession, from = 0, to?: number): string[] =>
    pairs.get(session)?.slice(from, to).flat() ?? [];
  const repeated = sharedKeys(route, SESSIONS_FOR_A_HABIT, pairsOf);
  const judged = sharedKeys(route, SESSIONS_FOR_A_HABIT, (session) => pairsOf(session, 0, session.read));

  return groupsOf(route, ({ project }) => project.name).flatMap((own) => {
    const unread = own.filter(isUnread);
    const latest = unread.at(-1);
    const recentCalls = route.slice(-MOST_CALLS.inSessions).filter(({ ledToCall }) => ledToCall).length;
    if (!latest || recentCalls >= MOST_CALLS.calls) return [];
    const said = new Set(unread.flatMap((session) => pairsOf(session, session.read)));
    // What a model has judged in other projects is still news here, where it may make a habit general.
    const saidHere = new Set(own.flatMap((session) => pairsOf(session, 0, session.read)));
    const echoes = [...said].filter((pair) => repeated.has(pair) && !(judged.has(pair) && saidHere.has(pair)));
    const enough = unread.length === own.length ? SESSIONS_FOR_A_HABIT : UNREAD_SESSIONS;
    if (echoes.length === 0 && countOf(unread) < enough) return [];

    const others = route.filter((session) => !own.includes(session)).reverse();
    const echoing = others.filter((session) => pairsOf(session).some((pair) => echoes.includes(pair)));
    const chosen = new Set([
      ...firstThatFit(own.toReversed(), REQUEST_CHARS.project),
      ...firstThatFit([...new Set([...echoing, ...others])], REQUEST_CHARS.others),
    ]);
    const inProject = new Set(own.flatMap((session) => pairsOf(session)).filter((pair) => repeated.has(pair)));
    return { latest, sessions: route.filter((session) => chosen.has(session)), repeated: [...echoes, ...inProject] };
  });
}

/** A call is due when a phrase has just reached its third session, or when enough sessions are unread. */
export function dueReadings(context: Context, sessions: TypedSession[]): Reading[] {
  const keyOf = routeKeys(context);
  return groupsOf(withoutTemplates(sessions), ({ route }) => keyOf(route)).flatMap(readingsOn);
}

/** The project's sessions on the reading's route count as read, even those that were too old to be sent. */
export function markRead(context: Context, sessions: TypedSession[], { latest }: Reading): TypedSession[] {
  const keyOf = routeKeys(context);
  return sessions.map((session) =>
    session.project.name === latest.project.name && keyOf(session.route) === keyOf(latest.route)
      ? { ...session, read: session.messages.length, ledToCall: session.ledToCall || session.id === latest.id }
      : session,
  );
}
