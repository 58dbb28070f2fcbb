import type { DigestPart } from "../agents/digest-part.js";
import type { Context } from "../config/context.js";
import { scrubJob } from "../forget/scrub-job.js";
import { type Distillation, type Job, readDigestPart } from "../queue/jobs.js";
import { readForgotten } from "../vault/tombstones.js";

/* A job can wait in the worker's memory, or for a model, while someone forgets what it holds. */

/** What was forgotten is taken out of the job. The result says whether that is all of it. */
export function isForgottenWhole(context: Context, job: Job, work: Distillation): boolean {
  const forgotten = readForgotten(context.vault);
  scrubJob(job, forgotten);
  return forgotten.hasSession(work.sessionId);
}

/** The current part is read without what has been forgotten. */
export function readPart(context: Context, job: Job, work: Distillation): DigestPart | undefined {
  const part = readDigestPart<DigestPart>(context.folders, job.id, work.partsDone);
  const forgotten = readForgotten(context.vault);
  const passages = part?.passages.map((said) => ({ ...said, text: forgotten.censor(said.text, said.time) }));
  return part && passages && { ...part, passages };
}
