import { existsSync } from "node:fs";
import type { Context } from "../config/context.js";
import { drawnFrom } from "../habits/habit-note.js";
import { type Job, listJobs } from "../queue/jobs.js";
import { Ledger, ledgerPath } from "../queue/ledger.js";
import { vaultId } from "../vault/identity.js";
import { quotesOf } from "../vault/note-text.js";
import { findProject } from "../vault/project.js";
import { lettersOf } from "../vault/text-marks.js";
import { Forgotten, idHash, type Tombstone } from "../vault/tombstones.js";
import { readConversations } from "./conversations.js";
import type { VaultFile } from "./vault-files.js";

/** A job's id starts with its time: see `uniqueName`. */
const timeOfJob = ({ id }: Job): number => Number.parseInt(id, 10);

export const sessionOfJob = (job: Job): string =>
  job.distillation?.sessionId ?? job.sessionId ?? job.transcript.replace(/^.*\/|\.jsonl$/g, "");

export function jobsOf({ folders, vault }: Context): Job[] {
  const id = vaultId(vault);
  return listJobs(folders).filter((job) => vaultId(job.vault) === id);
}

export function withLedger<T>({ folders }: Context, work: (ledger: Ledger) => T): T | undefined {
  if (!existsSync(ledgerPath(folders))) return undefined;
  const ledger = new Ledger(folders);
  try {
    return work(ledger);
  } finally {
    ledger.close();
  }
}

/** This machine has logged or queued these sessions. Each comes with its project and a time by which it had begun. */
export function localSessions(context: Context): { session: string; project?: string; time: number }[] {
  const queued = jobsOf(context).map((job) => ({
    session: sessionOfJob(job),
    project: job.distillation?.project.name ?? (job.cwd && findProject(context, job.cwd).name),
    time: timeOfJob(job),
  }));
  return [...(withLedger(context, (ledger) => ledger.sessions(context.vault)) ?? []), ...queued];
}

/** Traces are what this machine knows to belong to a forgotten session or project. */
export interface Traces {
  sessions: string[];
  turns: string[];
  forks: string[];
  /** These notes are habits that were drawn from the sessions, or a fork drew them from the turns that it copied. */
  notes: VaultFile[];
}

export async function findTraces(context: Context, tombstone: Tombstone, files: VaultFile[]): Promise<Traces> {
  if (tombstone.kind === "note") return { sessions: [], turns: [], forks: [], notes: [] };
  const forgotten = new Forgotten([tombstone]);
  const isOfProject = (name: string | undefined, time: number): boolean =>
    name !== undefined && time <= forgotten.projectUntil({ name });
  const sessions = new Set(
    localSessions(context).flatMap(({ session, project, time }) => (isOfProject(project, time) ? session : [])),
  );
  const turns = new Set<string>();
  const isGone = (id: string): boolean => sessions.has(id) || forgotten.hasSession(id);
  const turnsOfOthers = new Map<string, string[]>();
  for await (const { session, turns: said } of readConversations(context)) {
    const ids = said.map(({ id }) => id);
    if (isOfProject(session.project, said[0]?.time ?? Infinity)) sessions.add(session.id);
    if (isGone(session.id)) for (const id of ids) turns.add(id);
    else turnsOfOthers.set(session.id, ids);
  }

  const isCopy = (id: string): boolean => turns.has(id) || forgotten.hasTurn(id);
  const forks = [...turnsOfOthers].flatMap(([id, ids]) => (ids.some(isCopy) ? id : []));
  const notes = files.filter(({ text }) => drawnFrom(text).some((id) => isGone(id) || forks.includes(id)));
  for await (const { session, turns: said } of readConversations(context, (id) => forks.includes(id))) {
    const copied = said.flatMap(({ id, passages }) => (isCopy(id) ? passages : []));
    const letters = copied.map(({ text }) => lettersOf(text)).join(" ");
    const quotesCopy = ({ body }: VaultFile): boolean => quotesOf(body).some((q) => letters.includes(lettersOf(q)));
    notes.push(...files.filter((file) => file.sessionId === session.id && quotesCopy(file)));
  }
  return { sessions: [...sessions], turns: [...turns], forks, notes };
}

/** The result covers only the traces that `known` does not name yet. */
export function newHashes(traces: Traces, known: Forgotten): Pick<Tombstone, "sessions" | "turns" | "touched"> {
  const touchedAsFork = new Forgotten(known.tombstones.filter(({ kind }) => kind !== "note"));
  return {
    sessions: traces.sessions.filter((id) => !known.hasSession(id)).map(idHash),
    turns: traces.turns.filter((id) => !known.hasTurn(id)).map(idHash),
    touched: traces.forks.filter((id) => !touchedAsFork.touches(id)).map(idHash),
  };
}
