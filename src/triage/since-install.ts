import type { TranscriptFile } from "../coding-agents/transcript/events.js";
import type { Context } from "../config/context.js";
import { type InstallRecord, installRecordPath } from "../config/install-record.js";
import { statOf } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { listHistory } from "./history.js";

type Install = Pick<InstallRecord, "installedAt"> & { earlierTranscripts?: string[] };

const markOf = ({ path, size }: TranscriptFile): string => fingerprint(`${path}:${size}`);

/**
 * This is for a first install. If its clock is behind, the transcripts that are there already seem to come after it.
 */
export function installMoment(context: Context): Install {
  const installedAt = Date.now();
  const earlier = listHistory(context, "claude").filter(({ modified }) => modified >= installedAt);
  return earlier.length > 0 ? { installedAt, earlierTranscripts: earlier.map(markOf) } : { installedAt };
}

/** A transcript passes the returned test if it has been written to since the install. */
export function sinceInstall({ folders }: Context, install: Install): (file: TranscriptFile) => boolean {
  // The record cannot be older than the install, so if it seems so, the install's clock was ahead.
  const since = Math.min(install.installedAt, statOf(installRecordPath(folders))?.mtimeMs ?? Infinity);
  const earlier = new Set(install.earlierTranscripts);
  return (file) => file.modified >= since && !earlier.has(markOf(file));
}
