import { basename, dirname, join, resolve } from "node:path";
import { forgetCheckouts } from "../checkout/checkout-state.js";
import type { Context } from "../config/context.js";
import { isObject, listFolder, parseJsonObject, readText, removeFile, replaceFile, statOf } from "../core/files.js";
import { changeSessions, withoutForgotten } from "../habits/store.js";
import { activityLogPath } from "../queue/activity-log.js";
import { ledgerPath } from "../queue/ledger.js";
import { dropWatchLists, recallFolder } from "../queue/recall-files.js";
import { removeSessionMarks } from "../queue/session-marks.js";
import { noticeFolder } from "../queue/sync-notices.js";
import { vaultContexts } from "../search/indexed-vaults.js";
import { vaultKey, vaultStateFolder } from "../vault/identity.js";
import { homePathOf } from "../vault/paths.js";
import { findProject, type Project, projectIndexPath } from "../vault/project.js";
import { FORGOTTEN } from "../vault/text-marks.js";
import { type Forgotten, nameHash } from "../vault/tombstones.js";
import { forgetSessionCheckouts } from "./session-checkouts.js";
import { localSessions, withLedger } from "./traces.js";

const REWRITE_TRIES = 5;

type Entry = Record<string, unknown>;

/** The scrubber takes forgotten names and sentences out of JSON of any shape, so a new field needs no new rule here. */
export class RecordScrubber {
  private readonly names: Set<string>;
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly context: Context,
    private readonly forgotten: Forgotten,
  ) {
    this.names = new Set(forgotten.tombstones.flatMap(({ notes }) => notes.map(({ name }) => name)));
  }

  withoutNames<Item>(items: Item[]): Item[] {
    return items.filter((item) => !this.isName(isObject(item) ? item.path : item));
  }

  scrub(value: unknown): unknown {
    if (Array.isArray(value)) return this.withoutNames(value).map((item) => this.scrub(item));
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, this.scrub(v)]));
    if (typeof value !== "string") return value;
    const namesFile = value.match(/[^\s"'`]+\.md\b/g)?.some((path) => this.isName(path));
    const censored = namesFile ? FORGOTTEN : this.forgotten.censor(value, 0);
    return censored !== value && this.isLiveNote(value) ? value : censored;
  }

  private isName(value: unknown): boolean {
    if (typeof value !== "string") return false;
    const verdict =
      this.verdicts.get(value) ?? (this.names.has(nameHash(homePathOf(value))) && !this.isLiveNote(value));
    this.verdicts.set(value, verdict);
    return verdict;
  }

  /** A note in another folder or vault can have the same file name, and `defrag` asks the log when it was recalled. */
  private isLiveNote(path: string): boolean {
    return [this.context.vault, this.context.ownVault].some((vault) => statOf(resolve(vault, path))?.isFile());
  }
}

/** Hooks append without a lock, so a file that grew meanwhile is done again. An undefined entry is dropped. */
function rewriteLines(path: string, edit: (entry: Entry) => unknown): void {
  for (let tries = 1; statOf(path)?.isFile(); tries++) {
    const size = statOf(path)?.size;
    const text = readText(path) ?? "";
    const lines = text.split("\n").flatMap((line) => {
      const entry = parseJsonObject(line);
      return entry ? (JSON.stringify(edit(entry)) ?? []) : line === "" ? line : [];
    });
    if (lines.join("\n") === text) return;
    const confirm = (): boolean => tries === REWRITE_TRIES || statOf(path)?.size === size;
    if (replaceFile(path, lines.join("\n"), { mode: 0o600, temporaryName: `.${basename(path)}.tmp`, confirm })) return;
  }
}

/** A topic is a bag of stems from prompts and replies, in which no sentence can be recognised. */
const withoutTopic = (entry: Entry): Entry => ({ ...entry, topic: undefined, memory: undefined });

const filesIn = (folder: string): string[] =>
  listFolder(folder).flatMap((name) => (name.startsWith(".") ? [] : join(folder, name)));

const isOwnVault = ({ vault, ownVault }: Context): boolean => vaultKey(vault) === vaultKey(ownVault);

/** This covers the activity and audit logs. `about` is the start of a prompt, which names what recall found for it. */
function scrubLogs(context: Context, forgotten: Forgotten, records: RecordScrubber, kept: Set<string>): void {
  const hasProjects = forgotten.hasProjects && isOwnVault(context);
  const ofOtherProjects = new Set(hasProjects ? localSessions(context).map(({ session }) => session) : []);
  for (const log of filesIn(dirname(activityLogPath(context.folders)))) {
    rewriteLines(log, (entry) => {
      const session = typeof entry.session === "string" ? entry.session : undefined;
      const isIts = !kept.has(session ?? "");
      if (isIts && forgotten.hasSession(session)) return undefined;
      const scrubbed = records.scrub(entry) as Entry;
      // The log does not give the project of a session that has not ended.
      const mayTell = (isIts && forgotten.touches(session)) || (hasProjects && !ofOtherProjects.has(session ?? ""));
      const hasChanged = JSON.stringify(scrubbed) !== JSON.stringify(entry);
      const dropsPrompt = hasChanged || (mayTell && Date.parse(String(entry.at)) <= forgotten.latest);
      if (!dropsPrompt) return entry;
      const notes = Array.isArray(scrubbed.notes)
        ? scrubbed.notes.map((note) => (isObject(note) ? { ...note, situation: undefined } : note))
        : scrubbed.notes;
      return { ...scrubbed, about: undefined, notes };
    });
  }
}

/** What commits and syncs noted down can name files. A message that does is dropped, and the next sync words it anew. */
function scrubReports(context: Context, records: RecordScrubber): void {
  const files = [vaultStateFolder(context), noticeFolder(context.folders)].flatMap(filesIn);
  const ifClean = (text: unknown): unknown => (records.scrub(text) === text ? text : undefined);
  for (const file of files.filter((path) => path.endsWith(".json")))
    rewriteLines(file, (entry) => ({
      ...entry,
      problem: ifClean(entry.problem),
      text: ifClean(entry.text),
      paths: records.scrub(entry.paths),
    }));
}

/** This covers all that this machine recorded about sessions, apart from the archive and the queue. */
export function scrubRecords(context: Context, forgotten: Forgotten): void {
  const { folders, vault } = context;
  const records = new RecordScrubber(context, forgotten);
  withLedger(context, (ledger) =>
    ledger.forget(
      vault,
      (session) => forgotten.hasSession(session),
      ({ session, asked, time }) => (forgotten.touches(session) ? FORGOTTEN : forgotten.censor(asked, time)),
    ),
  );
  removeFile(`${ledgerPath(folders)}.damaged`);
  changeSessions(context, (sessions) => withoutForgotten(sessions, forgotten));
  // These are kept for all vaults together, and the user's own may still have the session or the project.
  const own = { ...context, vault: context.ownVault };
  const kept = new Set(isOwnVault(context) ? [] : localSessions(own).map(({ session }) => session));
  removeSessionMarks(folders, (session) => forgotten.hasSession(session) && !kept.has(session));
  const isForgotten = (project: Project): boolean => {
    const isKept = !isOwnVault(context) && statOf(join(own.vault, projectIndexPath(project.name)));
    return forgotten.projectUntil(project) > 0 && !isKept;
  };
  forgetCheckouts(folders, (root) => isForgotten(findProject(context, root)));
  if (forgotten.hasProjects)
    forgetSessionCheckouts(context, (checkout) => isForgotten(findProject(context, checkout.root, checkout)));
  scrubReports(context, records);
  scrubLogs(context, forgotten, records, kept);
  dropWatchLists(folders);
  // A topic has only the terms of the vaults that recall reads.
  const isRecalled = vaultContexts(own, "recall").some((each) => vaultKey(each.vault) === vaultKey(vault));
  // A briefing is kept to be given again after a compaction. It quotes notes, facts and lines, so it is made anew.
  for (const file of filesIn(recallFolder(folders)))
    rewriteLines(file, (entry) =>
      entry.event === "briefing" ? undefined : records.scrub(isRecalled ? withoutTopic(entry) : entry),
    );
}
