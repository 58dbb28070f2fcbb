import type { Passage } from "../archive/turns.js";
import type { Context } from "../config/context.js";
import { type Job, readDigestPart, removeDigest, removeJob, saveDigestPart, saveJob } from "../queue/jobs.js";
import type { Forgotten } from "../vault/tombstones.js";
import { readConversations } from "./conversations.js";
import { RecordScrubber } from "./records.js";
import { scrubJob } from "./scrub-job.js";
import { jobsOf, sessionOfJob } from "./traces.js";

/** A digest's passages have no ids, so a fork's copies are known by their times in its archive. */
async function timesOfCopies(context: Context, forgotten: Forgotten, session: string): Promise<Set<number>> {
  const times = new Set<number>();
  for await (const { turns } of readConversations(context, (id) => id === session && forgotten.touches(id))) {
    for (const { passages } of turns.filter(({ id }) => forgotten.hasTurn(id)))
      for (const { time } of passages) times.add(time);
  }
  return times;
}

function scrubDigest({ folders }: Context, job: Job, forgotten: Forgotten, copies: Set<number>): void {
  for (let index = 0; index < (job.distillation?.parts ?? 0); index++) {
    const part = readDigestPart<{ passages: Passage[] }>(folders, job.id, index);
    const passages = part?.passages
      .filter(({ time }) => !copies.has(time))
      .map((said) => ({ ...said, text: forgotten.censor(said.text, said.time) }));
    if (JSON.stringify(passages) !== JSON.stringify(part?.passages))
      saveDigestPart(folders, job.id, index, { ...part, passages });
  }
}

const statementsLeft = ({ snapshot }: Job, forgotten: Forgotten) =>
  snapshot?.statements.filter(({ id, text, time }) => !forgotten.hasTurn(id) && forgotten.censor(text, time) === text);

const isForgottenJob = (job: Job, forgotten: Forgotten): boolean =>
  forgotten.hasSession(sessionOfJob(job)) ||
  (!job.snapshot?.unread && job.snapshot?.statements.length !== 0 && statementsLeft(job, forgotten)?.length === 0);

export const forgottenJobs = (context: Context, forgotten: Forgotten): Job[] =>
  jobsOf(context).filter((job) => isForgottenJob(job, forgotten));

/** Only the holder of the worker's lock may change a job, so that part waits for `mayChangeJobs`. */
export async function scrubQueue(context: Context, forgotten: Forgotten, mayChangeJobs: boolean): Promise<void> {
  const records = new RecordScrubber(context, forgotten);
  for (const job of jobsOf(context)) {
    if (isForgottenJob(job, forgotten)) {
      removeDigest(context.folders, job.id);
      removeJob(context.folders, job);
    } else if (job.snapshot) {
      const statements = statementsLeft(job, forgotten) ?? [];
      if (mayChangeJobs && statements.length < job.snapshot.statements.length)
        saveJob(context.folders, { ...job, snapshot: { ...job.snapshot, statements, accepted: undefined } });
    } else if (job.distillation) {
      const copies = await timesOfCopies(context, forgotten, sessionOfJob(job));
      scrubDigest(context, job, forgotten, copies);
      if (!mayChangeJobs) continue;
      scrubJob(job, forgotten, copies);
      const { notes, confirmed, accepted } = job.distillation;
      const lists = { notes: records.withoutNames(notes), confirmed: confirmed && records.withoutNames(confirmed) };
      if (accepted) {
        accepted.confirmations = records.withoutNames(accepted.confirmations ?? []);
        for (const draft of accepted.drafts) draft.related = records.withoutNames(draft.related ?? []);
      }
      saveJob(context.folders, { ...job, distillation: { ...job.distillation, ...lists } });
    }
  }
}
