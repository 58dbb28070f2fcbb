import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { unlessMissing } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { DAY_MS, isFromWrongClock, localDay } from "../core/time.js";
import { borrowedTerms } from "../search/borrowed-terms.js";
import type { NoteIndex } from "../search/note-index.js";
import { contentTerms } from "../search/terms.js";
import { withoutHiddenText } from "../vault/comments.js";
import { slugify } from "../vault/file-name.js";
import { parseNote, readNoteText } from "../vault/note.js";
import {
  formatOpenItems,
  type OpenItem,
  type OpenWorkChange,
  readOpenItems,
  type SeenNote,
  sessionsOfItem,
  titleOfList,
  uniqueItems,
  withItems,
  wordingOfItem,
} from "../vault/open-items.js";
import { asBodyText } from "../vault/plain-text.js";
import { readForgotten } from "../vault/tombstones.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import { lastSettled, markSettled, type WorkPlace } from "./open-work-times.js";
import { moveToTrash } from "./trash.js";

/*
 * A branch has the list that sessions left open, and may have work that the person saved or edited. A session replaces
 * the list. It never rewrites saved work, and can only send it to the trash once it is finished.
 */

/** An item that has been carried along for this long is dropped. */
export const OPEN_FOR_MS = 30 * DAY_MS;
const SAVED_CHARS = 1500;

export interface OpenWork {
  items: OpenItem[];
  lists: SeenNote[];
  /** `time` is when the person last touched it. A model can close it only if it is shown the whole text. */
  saved: (SeenNote & { text: string; time: number; isWhole: boolean })[];
}

const readIfThere = (vault: string, path: string): string | undefined => unlessMissing(() => readNoteText(vault, path));

/** The result is undefined if something later than `time` has settled the branch's open work. */
export function openWorkAt(context: Context, index: NoteIndex, place: WorkPlace, time: number): OpenWork | undefined {
  const rows = index.openWork(place.project).filter(({ branch }) => branch === (place.branch ?? null));
  const times = [lastSettled(context, place).time, ...rows.map(({ created }) => created)];
  if (times.some((other) => other > time && !isFromWrongClock(other))) return undefined;
  const work: OpenWork = { items: [], lists: [], saved: [] };
  for (const { path, modified } of rows) {
    const text = readIfThere(context.vault, path);
    if (text === undefined) continue;
    const seen = { path, fingerprint: fingerprint(text) };
    const items = readOpenItems(text);
    if (items) {
      work.lists.push(seen);
      work.items.push(...items.filter(({ day }) => day >= localDay(time - OPEN_FOR_MS)));
    } else {
      const { title, body } = parseNote(path, text);
      const whole = `${redact(title)}: ${oneLine(withoutHiddenText(redact(body)))}`;
      work.saved.push({ ...seen, text: cut(whole, SAVED_CHARS), time: modified, isWhole: whole.length <= SAVED_CHARS });
    }
  }
  return work;
}

/**
 * An item that is carried along keeps its day and session. `texts` are redacted. A word of a new item that is not in
 * `said`, the session's own conversation, ties it to each earlier item that has the word.
 */
export function itemsFor(texts: string[], earlier: OpenItem[], session: string, time: number, said = ""): OpenItem[] {
  const items = texts.map((written) => {
    const text = asBodyText(oneLine(written).replace(/^(?:(?:[-*+>]|\d+[.)]|\[.\]) )+|`{3,}|~{3,}/g, ""));
    const same = earlier.find((item) => wordingOfItem(item) === wordingOfItem({ text }));
    if (same) return same;
    const borrowed = borrowedTerms(text, said);
    const sources = earlier.filter((item) => contentTerms(item.text).some((term) => borrowed.has(term)));
    const from = [...new Set(sources.flatMap(sessionsOfItem))].filter((id) => id !== session);
    return { text, day: localDay(time), session, from };
  });
  return uniqueItems(items);
}

/** The last of the unedited lists at `paths` takes the items of the others. */
export function joinLists(writer: VaultWriter, paths: string[]): void {
  const lists = paths.flatMap((path) => {
    const items = readOpenItems(readIfThere(writer.context.vault, path) ?? "");
    return items ? { path, items } : [];
  });
  const items = uniqueItems(lists.flatMap((list) => list.items));
  const last = lists.pop();
  if (!last || lists.length === 0) return;
  writer.update(last.path, (text) => text && withItems(text, items));
  for (const { path } of lists) writer.remove(path);
}

/** Each session's list has a name of its own, so that two machines never change the same file. */
function writeList(writer: VaultWriter, change: OpenWorkChange, isReplaced: (path: string) => boolean): string {
  const { project, branch, session, source, time, items } = change;
  const title = titleOfList(project, branch);
  const text = formatOpenItems(title, { source, project, branch, date: new Date(time), session_id: session }, items);
  const name = `notes/${slugify(`open work ${project} ${branch ?? ""}`, "open-work")}-${fingerprint(session).slice(0, 6)}`;
  for (let number = 1; ; number++) {
    const path = number === 1 ? `${name}.md` : `${name}-${number}.md`;
    const isTaken = existsSync(join(writer.context.vault, path)) && readIfThere(writer.context.vault, path) !== text;
    if (isTaken && !isReplaced(path)) continue;
    writer.update(path, () => text);
    return path;
  }
}

/** The result has the path of the new list, and those of the notes that are gone. The caller commits. */
export function changeOpenWork(context: Context, change: OpenWorkChange): Promise<{ list?: string; gone: string[] }> {
  return writeVault(context, (writer) => {
    const { project, branch, session, time, hadBranch } = change;
    const forgotten = readForgotten(context.vault);
    if (forgotten.hasSession(session) || lastSettled(context, change).time > time) return { gone: [] };
    const unchanged = (notes: SeenNote[]): string[] =>
      notes.flatMap((note) =>
        fingerprint(readIfThere(context.vault, note.path) ?? "") === note.fingerprint ? note.path : [],
      );
    const [replaced, finished] = [unchanged(change.replaces), unchanged(change.finishes)];
    const items = change.items.filter(
      (item) =>
        !sessionsOfItem(item).some((id) => forgotten.hasSession(id)) && forgotten.censor(item.text, time) === item.text,
    );
    writer.describe(
      `${items.length > 0 ? "Save" : "Close"} the open work on ${project}${branch ? ` (${branch})` : ""}`,
    );
    const list =
      items.length > 0 ? writeList(writer, { ...change, items }, (path) => replaced.includes(path)) : undefined;
    for (const path of replaced) if (path !== list) writer.remove(path);
    for (const path of finished) moveToTrash(writer, path);
    markSettled(context, change, { time, hadBranch });
    return { list, gone: [...replaced, ...finished].filter((path) => path !== list) };
  });
}
