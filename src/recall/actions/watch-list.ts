import { utimesSync } from "node:fs";
import { join } from "node:path";
import { settingsFiles } from "../../config/folders.js";
import { pausesPath } from "../../config/off-switches.js";
import { makePrivateFolder, removeFile, replaceFile, unlessMissing } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { findRepository } from "../../core/repository.js";
import { WATCH_LIST_HEADER, watchFolder } from "../../queue/recall-files.js";
import { seenCheckouts } from "../../queue/session-checkouts.js";
import { safeSessionId } from "../../queue/session-marks.js";
import { readSummary } from "../../search/index-file.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import { memoryOf, type RecallCall } from "../hook-call.js";
import { watchLines } from "./watch-lines.js";

/*
 * A watch list lets the launcher (setup/watch-script.ts) pass over a tool call without starting Node. Its header names
 * the files whose change makes it stale, and the checkouts that it covers. The lines follow an empty one.
 */

/** The launcher takes the ids from the payload as they are, so an odd one gets no list. */
function listPath({ context, sessionId, agentId = "" }: RecallCall): string | undefined {
  const isPlain = sessionId && [sessionId, agentId].every((id) => id === "" || safeSessionId(id) === id);
  return isPlain ? join(watchFolder(context.folders), `${sessionId}.${agentId}`) : undefined;
}

/** A worktree of the same repository has the same notes. It is covered once the worker can tell whose it was. */
function coveredRoots({ context: { folders }, sessionId, folder }: RecallCall): string[] {
  const own = findRepository(folder, folders.home);
  if (!own) return [];
  const worktrees = seenCheckouts(folders, sessionId).filter(({ mainRoot }) => mainRoot === own.mainRoot);
  const roots = new Set([own.root, own.mainRoot, ...worktrees.map(({ root }) => root)]);
  return [...roots].filter((root) => redact(root) === root && !root.includes("\n"));
}

function write(call: RecallCall, path: string, lines: string[], isOff = false): void {
  const { folders, vault } = call.context;
  const sources = [...settingsFiles(folders), pausesPath(folders), join(vault, "notes")];
  const covered = isOff ? ["anywhere"] : coveredRoots(call).map((root) => `root ${root}`);
  const header = [...sources.map((file) => `source ${file}`), ...covered];
  makePrivateFolder(watchFolder(folders));
  // The list may be dropped while it is being written.
  unlessMissing(() => {
    replaceFile(path, `${[WATCH_LIST_HEADER, ...header, "", ...lines].join("\n")}\n`, { mode: 0o600 });
    // A source that changed while the hook ran must count as newer.
    utimesSync(path, new Date(call.now), new Date(call.now));
  });
}

const revisionsOf = (indexedVaults: IndexedVault[]): string =>
  indexedVaults.map(({ database }) => readSummary(database).revision).join();

/** The agent's list is brought up to date. It is empty when `isOff`, and missing while there is no index. */
export function keepWatchList(call: RecallCall, isOff = false): void {
  const { context, indexedVaults, folder } = call;
  const path = listPath(call);
  if (!path) return;
  removeFile(path);
  if (isOff || !context.settings.tool_context) {
    write(call, path, [], isOff);
    return;
  }
  const { seen, topic, claims } = memoryOf(call);
  const watchesReads = claims.length < context.settings.tool_context_max_injections;
  indexedVaults.use(context, (open) => {
    const revisions = revisionsOf(open);
    write(call, path, watchLines(open, { place: call.placeOf(folder), topic, seen, watchesReads }));
    // A refresh drops every list, but it may have done so just before this one was written.
    if (revisionsOf(open) !== revisions) removeFile(path);
  });
}
