import { type Context, isRunByAgent } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { startOfDay } from "../core/time.js";
import type { NoteFilter } from "../search/candidates.js";
import { NOT_WITHHELD } from "../search/note-role.js";
import { readDate } from "../vault/dates.js";
import { ARCHIVE } from "../vault/paths.js";
import { daysOf, NAMED_PERIOD } from "../vault/periods.js";
import { projectOfNote } from "../vault/project.js";
import { inVaultTerms } from "./names.js";

/** A selection narrows a listing or a search. A note must pass every part. */
export interface Selection {
  /** `a` also selects `a/b`. */
  tags?: string[];
  /** Subfolders are included. */
  folder?: string;
  type?: string;
  /** This is a name, or the absolute path of a checkout. */
  project?: string;
  source?: string;
  /** This is a date, a period such as `yesterday` or `last week`, or an age such as `7d`. */
  since?: string;
  /** Only the notes in the archive pass. */
  archived?: boolean;
  /** Daily logs, project pages and standing files stay out, and so does the archive unless it is asked for. */
  notes?: boolean;
  /** The answer goes to a model, so what is withheld stays out. That always holds for an agent's command. */
  forModel?: boolean;
}

const AGE = /^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?|m|months?|y|years?)(?: ago)?$/;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 7 * 24, m: 30 * 24, y: 365 * 24 };

/** A period such as `last week` gives the start of its first day, or of its last if `side` says so. */
export function startOf(since: string, now: number, side: "first" | "last" = "first"): number {
  const text = since.trim().toLowerCase();
  if (new RegExp(`^(?:${NAMED_PERIOD})$`).test(text) && !AGE.test(text))
    return startOfDay(now, daysOf(text, now)[side === "first" ? 0 : 1]);
  const [, count, unit = ""] = AGE.exec(text) ?? [];
  const time = count ? now - Number(count) * (HOURS_IN[unit.charAt(0)] ?? 0) * 3_600_000 : readDate(text);
  if (typeof time === "number") return time;
  throw new MementoError(
    "bad-input",
    time === "ambiguous" ? `"${since}" could be day first or month first` : `"${since}" is neither a date nor an age`,
    "Write it like 2026-01-31, 7d, yesterday or monday.",
  );
}

/** SQLite ignores the case of ASCII letters only, so each letter becomes a class of both its cases. */
function caselessGlob(text: string): string {
  return [...text]
    .map((character) => {
      const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
      const letters = [...cases].filter((letter) => [...letter].length === 1).join("");
      return cases.size > 1 || "*?[".includes(character) ? `[${letters}]` : character;
    })
    .join("");
}

/** `column` is one of `names`, or lies below one as a subfolder or a nested tag does. */
function within(column: string, names: string[]): NoteFilter {
  const spellings = new Set(names.flatMap((name) => [name.normalize("NFC"), name.normalize("NFD")]));
  const values = [...spellings].map((name) => `${caselessGlob(name)}/*`);
  return { where: `(${values.map(() => `${column} || '/' GLOB ?`).join(" OR ")})`, values };
}

function tagged({ settings }: Context, written: string): NoteFilter {
  const tag = written.trim().replace(/^#/, "").toLowerCase();
  const alias = Object.hasOwn(settings.tag_aliases, tag) ? [String(settings.tag_aliases[tag])] : [];
  const { where, values } = within("tag.value", [tag, ...alias]);
  return { where: `EXISTS (SELECT 1 FROM json_each(notes.tags) AS tag WHERE ${where})`, values };
}

const folderOf = ({ vault }: Context, { folder }: Selection): string | undefined =>
  folder && inVaultTerms(vault, folder).replace(/^(?:\.?\/)+|\/+$|^\.$/g, "");

export function filterFor(
  context: Context,
  { tags = [], type, project, source, since, archived, notes, forModel, ...rest }: Selection,
): NoteFilter {
  const folder = folderOf(context, rest);
  const parts = [
    ...tags.map((tag) => tagged(context, tag)),
    folder && within("notes.folder", [folder]),
    archived && within("notes.folder", [ARCHIVE.slice(0, -1)]),
    notes && { where: `notes.role NOT IN ('structure'${archived ? "" : ", 'archived', 'retired'"})`, values: [] },
    (forModel || isRunByAgent(context)) && { where: `notes.${NOT_WITHHELD}`, values: [] },
    type && within("notes.type", [type]),
    source && within("notes.source", [source]),
    project && { where: "notes.project = ?", values: [projectOfNote(context, project).toLowerCase()] },
    since && { where: "notes.created >= ?", values: [startOf(since, Date.now())] },
  ].filter((part) => typeof part === "object");
  return { where: parts.map(({ where }) => where).join(" AND ") || "1", values: parts.flatMap(({ values }) => values) };
}

/** A search leaves out what `defrag` and `review` archived, unless it asks for the archive. */
export function searchFilterFor(context: Context, selection: Selection): NoteFilter {
  const { where, values } = filterFor(context, selection);
  const isInArchive = `${folderOf(context, selection)}/`.toLowerCase().startsWith(ARCHIVE);
  return { where: selection.archived || isInArchive ? where : `${where} AND notes.role != 'retired'`, values };
}
