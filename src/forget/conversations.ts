import { listArchive, readArchive, removeArchive, rewriteArchive } from "../archive/store.js";
import type { ArchivedSession, Turn } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import { cut, oneLine } from "../core/text.js";
import { forgetInPostgres } from "../postgres/forget.js";
import type { Forgotten } from "../vault/tombstones.js";

const SUMMARY_CHARS = 120;

export interface Conversation {
  session: ArchivedSession;
  turns: Turn[];
  stamp: string;
}

/** The list includes conversations past their retention, which stay until a worker removes them. */
export const listConversations = (context: Context): ReturnType<typeof listArchive> =>
  listArchive({ ...context, settings: { ...context.settings, conversation_retention_days: 0 } });

/** Only one conversation is in memory at a time. */
export async function* readConversations(
  context: Context,
  isWanted: (id: string) => boolean = () => true,
): AsyncGenerator<Conversation> {
  for (const { id, stamp } of listConversations(context)) {
    const turns: Turn[] = [];
    const session = isWanted(id) ? await readArchive(context, id, (turn) => turns.push(turn)) : undefined;
    if (session) yield { session, turns, stamp };
  }
}

function censoredTurn(turn: Turn, forgotten: Forgotten): Turn {
  const passages = turn.passages.map((said) => ({ ...said, text: forgotten.censor(said.text, said.time) }));
  // A summary is made of cut-off sentences, which no mark would find.
  if (passages.some(({ text }, at) => text !== turn.passages[at]?.text))
    return { ...turn, passages, summary: cut(oneLine(passages[0]?.text ?? ""), SUMMARY_CHARS) };
  const parts = turn.summary.split(" → ").map((part) => forgotten.censor(part, turn.time));
  return parts.join(" → ") === turn.summary ? turn : { ...turn, summary: parts.join(" → ") };
}

export interface ArchiveChanges {
  /** Both lists hold session ids. */
  removed: string[];
  edited: string[];
}

/** Forgotten sessions leave the archive, and the other sessions lose their forgotten turns and sentences. */
export async function scrubArchive(context: Context, forgotten: Forgotten, dryRun = false): Promise<ArchiveChanges> {
  const removed = listConversations(context).flatMap(({ id }) => (forgotten.hasSession(id) ? id : []));
  const edited: string[] = [];
  for await (const { session, turns, stamp } of readConversations(context, (id) => !forgotten.hasSession(id))) {
    const kept = turns.filter(({ id }) => !forgotten.hasTurn(id)).map((turn) => censoredTurn(turn, forgotten));
    if (turns.every((turn, at) => turn === kept[at])) continue;
    (kept.length > 0 ? edited : removed).push(session.id);
    if (dryRun || kept.length === 0) continue;
    await forgetInPostgres(context, { sessions: [session.id] });
    rewriteArchive(context, session, kept, stamp);
  }
  if (dryRun) return { removed, edited };
  await forgetInPostgres(context, { sessions: removed });
  for (const id of removed) removeArchive(context, id);
  return { removed, edited };
}
