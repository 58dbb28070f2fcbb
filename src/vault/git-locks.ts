import { join } from "node:path";
import { listFolder, readRecord, readText, removeFile, statOf, writeRecord } from "../core/files.js";
import { sleep, steadyNow } from "../core/time.js";

/* A git that is killed leaves its lock files, which block every later commit. Only those of our own git are removed. */

const MARK_FORMAT = 1;
const OUR_WINDOW_MS = 10_000;
const ORPHAN_WAIT_MS = 1500;

function lockFiles(gitFolder: string): string[] {
  const branch = /^ref: (.+)/.exec(readText(join(gitFolder, "HEAD")) ?? "")?.[1];
  const names = listFolder(gitFolder).filter((name) => /^(?:index|HEAD|next-index-\d+)\.lock$/.test(name));
  const tables = listFolder(join(gitFolder, "reftable")).flatMap((name) =>
    name.endsWith(".lock") ? `reftable/${name}` : [],
  );
  return [...names, ...tables, ...(branch ? [`${branch}.lock`] : [])].map((name) => join(gitFolder, name));
}

/** `work` runs under a mark that outlives it only if we are killed. */
export async function markingGitRun<T>(mark: string, work: () => Promise<T>): Promise<T> {
  writeRecord(mark, MARK_FORMAT, {});
  try {
    return await work();
  } finally {
    removeFile(mark);
  }
}

export async function clearOurStaleLocks(mark: string, gitFolder: string): Promise<void> {
  const started = readRecord(mark, MARK_FORMAT) && statOf(mark)?.mtimeMs;
  if (!started) return;
  const ours = (): string[] =>
    lockFiles(gitFolder).filter((file) => {
      const made = statOf(file)?.mtimeMs ?? 0;
      return made >= started && made < started + OUR_WINDOW_MS;
    });
  // The git of a killed worker may live on, and finish.
  for (const deadline = steadyNow() + ORPHAN_WAIT_MS; ours().length > 0 && steadyNow() < deadline; ) await sleep(50);
  for (const file of ours()) removeFile(file);
  removeFile(mark);
}
