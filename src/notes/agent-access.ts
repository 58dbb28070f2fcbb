import { type Context, isRunByAgent } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import type { Database } from "../core/sqlite.js";
import { cut, oneLine } from "../core/text.js";
import type { NoteRow } from "../search/note-rows.js";
import { listHeldBack } from "../vault/existing-notes.js";
import { heldBackIn } from "../vault/held-back.js";
import { dayOfLog, parseDailyLog } from "../vault/session-lines.js";
import { chooseNote, indexedNames, notesCalled } from "./names.js";

/* What a command or a tool tells an agent goes to a model, so an agent gets no held-back note, and not its name. */

export const ONLY_THE_USER_SHARES =
  'Only the user can share such notes, with `memento config set share_existing "[FOLDER]"`.';

/** The answer is always false for a person. */
export const hiddenFromCaller = (context: Context): ((path: string) => boolean) =>
  isRunByAgent(context) ? heldBackIn(context) : () => false;

/** The path of the note that `name` names, among those that the caller may have. */
export function choosePath(database: Database, context: Context, name: string): string {
  const isHidden = hiddenFromCaller(context);
  const exact = database.get<{ path: string }>("SELECT path FROM notes WHERE path IN (?, ?)", name, `${name}.md`);
  if (exact && !isHidden(exact.path)) return exact.path;
  const notes = indexedNames(database);
  const named = exact ? [exact] : notesCalled(name, notes);
  if (named.length > 0 && named.every(({ path }) => isHidden(path)))
    throw new MementoError("bad-input", `"${cut(oneLine(name), 200)}" is held back from agents`, ONLY_THE_USER_SHARES);
  const open = notes.filter(({ path }) => !isHidden(path));
  return chooseNote(name, open).path;
}

/** The function that this returns drops the links that the caller may not have. A row may name another vault. */
export function withoutHiddenLinks(context: Context): <Row extends NoteRow & { vault?: string }>(row: Row) => Row {
  const tests = new Map<string, (path: string) => boolean>();
  return (row) => {
    const vault = row.vault ?? context.vault;
    const isHidden = tests.get(vault) ?? hiddenFromCaller({ ...context, vault });
    tests.set(vault, isHidden);
    const isOpen = (id: string): boolean => !isHidden(`${id}.md`);
    return { ...row, links: row.links.filter(isOpen), backlinks: row.backlinks.filter(isOpen) };
  };
}

/** The line that tells an agent why a search or a listing may lack a note. */
export const leftOutRemark = (context: Context): string | undefined =>
  isRunByAgent(context) && listHeldBack(context).length > 0
    ? `Notes that are held back from agents are left out. ${ONLY_THE_USER_SHARES}`
    : undefined;

/** The log is refused whole, since a copy without some of its lines could be written back. */
export async function refuseExcludedLog(
  context: Context,
  { path, text }: { path: string; text: string },
): Promise<void> {
  const day = dayOfLog(path);
  if (!day || !isRunByAgent(context) || context.settings.exclude.length === 0) return;
  const { outsideExcluded } = await import("./excluded-work.js");
  const work = parseDailyLog(text, day).map(({ project, id }) => ({ project, session: id }));
  if (outsideExcluded(context, work).length === work.length) return;
  throw new MementoError(
    "bad-input",
    `The log of ${day} holds work that the user has excluded`,
    `\`memento timeline --since ${day} --until ${day}\`, or memento_timeline, gives the rest.`,
  );
}
