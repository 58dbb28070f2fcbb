import { ownSentences } from "../agents/snapshot/own-words.js";
import type { AgentName } from "../coding-agents/adapter.js";
import type { SessionEvent } from "../coding-agents/transcript/events.js";
import { readTranscript } from "../coding-agents/transcript/read.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { cutMiddle } from "../core/text.js";
import { chooseBackend } from "../llm/backend.js";
import { forAgent } from "../llm/vendors.js";
import type { Job } from "../queue/jobs.js";
import { describeEvent } from "../triage/describe-event.js";
import { keptEvents, type Session } from "../triage/session.js";
import type { Project } from "../vault/project.js";
import { changeSessions, type Message, type TypedSession, withinLimits } from "./store.js";

const MOST = { messageChars: 400, sessionChars: 4000, messages: 60, folders: 20 };
/** "Yes" and "2" ask for nothing. */
const FEWEST_BYTES = 7;
/** The agent wrote the plan that the person approves, and the answers that they pick from. */
const AGENTS_WORDS = /^Implement the following plan:|^"[^\n]*" → "/;
/** What follows a shell's prompt was copied from a terminal. */
const SHELL_PROMPT = /^[ \t]*[❯➜$%] /m;

const isTyped = (event: SessionEvent): boolean =>
  !event.bySubagent && (event.kind === "prompt" || event.kind === "command" || event.kind === "comment");

function ownWords(message: string): string {
  if (AGENTS_WORDS.test(message)) return "";
  const start = message.search(SHELL_PROMPT);
  const afterOutput = /\n[ \t]*\n(.+)$/.exec(message.slice(start))?.[1] ?? "";
  const prose =
    start < 0 ? message : `${message.slice(0, start)}\n\n${SHELL_PROMPT.test(afterOutput) ? "" : afterOutput}`;
  return cutMiddle(ownSentences(prose).join("\n"), MOST.messageChars);
}

/** A long session keeps its shortest messages, since a long one is more often about its own task. */
function shortest(messages: Message[]): Message[] {
  let chars = 0;
  const fits = ({ text }: Message): boolean => {
    chars += text.length;
    return chars <= MOST.sessionChars;
  };
  const byLength = messages.toSorted((a, b) => a.text.length - b.text.length);
  const kept = new Set(byLength.slice(0, MOST.messages).filter(fits));
  return messages.filter((message) => kept.has(message));
}

function messagesOf({ settings }: Context, session: Session, { root }: Project): Message[] {
  const turns = new Map<number, string>();
  const messages = new Map<string, Message>();
  for (const event of keptEvents(session, isTyped)) {
    const turn = turns.get(event.turn) ?? event.id;
    turns.set(event.turn, turn);
    const text = ownWords(describeEvent(event, { settings, root, censor: session.censor })[1] ?? "");
    if (Buffer.byteLength(text) >= FEWEST_BYTES && !messages.has(text))
      messages.set(text, { turn, time: event.time, text });
  }
  return shortest([...messages.values()]);
}

const sharesTurn = (these: Message[], { messages }: TypedSession): boolean =>
  messages.some((one) =>
    these.some(({ turn, time, text }) => turn === one.turn || (time === one.time && text === one.text)),
  );

/** A person who keeps no conversations does not want their prompts kept for this either. */
export const keepsTypedWords = ({ settings }: Context): boolean =>
  settings.learn_habits && settings.conversation_archive;

export const learnsHabits = (context: Context, agent: AgentName): boolean =>
  keepsTypedWords(context) && chooseBackend(forAgent(context, agent)).name !== "offline";

/** What the person typed is kept for every session, substantial or not, since a transcript may be gone when it is needed. */
export function keepTypedWords(context: Context, job: Job, session: Session, project: Project): void {
  const { via: route, model } = job;
  // A script wrote the prompts of an unattended run.
  if (!route || session.unattended || !learnsHabits(context, session.agent)) return;
  const messages = messagesOf(context, session, project);
  if (messages.length === 0) return;
  const { id, folder, lastActive: time } = session;
  const [start] = readTranscript(session.file).events;
  const edited = (session.checkouts ?? []).flatMap((checkout) => checkout?.root ?? []);
  const folders = new Set([project.root, project.mainRoot ?? project.root, folder, ...edited, ...session.folders]);
  changeSessions(context, (sessions) => {
    const earlier = sessions.find((one) => one.id === id);
    if (JSON.stringify(earlier?.messages) === JSON.stringify(messages)) return sessions;
    const kept: TypedSession = {
      id,
      original:
        (earlier ?? sessions.find((one) => one.start === start?.id || sharesTurn(messages, one)))?.original ?? id,
      start: start?.id,
      project: { name: project.name, root: redact(project.root), remote: project.remote, checkout: project.checkout },
      folders: [...folders].slice(0, MOST.folders).map((path) => redact(path)),
      route,
      model: model || undefined,
      time,
      messages,
      read: Math.min(earlier?.read ?? 0, messages.length - 1),
      ledToCall: earlier?.ledToCall,
    };
    return withinLimits([...sessions.filter((one) => one !== earlier), kept]);
  });
}

/** A session that may no longer be captured, say because it went on into an excluded folder, loses its words. */
export function dropTypedWords(context: Context, { id }: Session): void {
  changeSessions(context, (sessions) => sessions.filter((one) => one.id !== id));
}
