import { posix } from "node:path";
import type { Context } from "../config/context.js";
import { CARD_COLUMNS, type NoteCard, type NoteFilter } from "../search/candidates.js";
import { COMMON_STEMS } from "../search/common-words.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { splitTerms } from "../search/postings.js";
import { currentVersion, type RankedNote, rankNotes } from "../search/rank.js";
import { contentTerms } from "../search/terms.js";
import { type Answer, type Considered, toShownNote } from "./answer.js";
import { composeAnswer } from "./compose.js";
import { nameOf, type ShownNote } from "./frame.js";
import { notesFor, type Place } from "./place.js";
import { situationOf } from "./situation.js";

const FILE_CHARS = 600;
const EFFORT = { postings: 4000, lists: 12, pool: 24, weighed: 6, bodyChars: 20_000 };
/** A path has few words. That is enough among this project's notes, but not among notes about anything. */
const SURE_WITHOUT_PROJECT = 0.3;
const HEADING = "About the file just read:\n";
/** These names of folders and files say where code lies, not what it is about. */
const LAYOUT =
  /^(?:src|source|lib|libs|app|apps|pkg|packages?|internal|cmd|bin|core|common|shared|utils?|helpers?|components?|services?|controllers?|models?|views?|pages?|tests?|specs?|index|main|mod|init|types?|java|com|org|docs?|scripts?|readme)$/i;

export interface FileRequest {
  /** The path is relative to the top of the project. */
  path: string;
  place: Place;
  seen: ReadonlySet<string>;
  now: number;
}

/**
 * The file comes first, then its folders from the inside out. A top folder such as `src` counts only for its own files.
 */
function placesOf(path: string): string[] {
  const parts = path.split("/");
  const folders = parts.map((_, depth) => parts.slice(0, parts.length - depth).join("/"));
  return folders.filter((folder, depth) => depth < 2 || !LAYOUT.test(folder));
}

function notesNaming({ database }: IndexedVault, file: string, filter: NoteFilter): NoteCard[] {
  const sql = `SELECT ${CARD_COLUMNS} FROM files CROSS JOIN notes ON id = note WHERE file = ? AND (${filter.where})
    ORDER BY doubt IS NOT NULL, project IS NULL, coalesce(certainty, 0) < 4, created DESC LIMIT 12`;
  return database
    .all<NoteCard>(sql, file, ...filter.values)
    .flatMap((note) => (note.successor === null ? note : (currentVersion(database, note, filter, EFFORT) ?? [])));
}

const subjectWords = (name: string): string[] => name.split(/[-_. ]+/).filter((word) => word && !LAYOUT.test(word));

function notesOnArea(context: Context, indexed: IndexedVault, { path, place, now }: FileRequest, filter: NoteFilter) {
  const { name, base, dir } = posix.parse(path);
  const subjects = [name, ...dir.split("/").slice(-2)].map((part) => subjectWords(part).join(" "));
  const areas = subjects.map(contentTerms).filter((terms) => terms.some((term) => !COMMON_STEMS.has(term)));
  if (areas.length === 0) return [];
  const [fileName = ""] = subjects[0] ? contentTerms(base) : [];
  const isAbout = ({ note, confidence }: RankedNote): boolean => {
    if (note.project !== place.project && confidence < SURE_WITHOUT_PROJECT) return false;
    const head = new Set(splitTerms(`${note.titles} ${note.labels}`));
    const namesArea = areas.some((terms) => terms.filter((term) => head.has(term)).length >= terms.length / 2);
    return namesArea || (base !== name && ` ${note.body} `.includes(` ${fileName} `));
  };
  const options = { settings: context.settings, now, project: place.project, filter, effort: EFFORT };
  return rankNotes(indexed.database, subjects.join(" "), options).notes.map((entry): Considered => {
    const { note, score, confidence } = entry;
    const verdict = note.successor !== null ? "superseded" : isAbout(entry) ? "injected" : "weak";
    return { ...toShownNote(note, indexed, place), score, confidence, verdict };
  });
}

/** A path means something only in its own project. */
const alone = (place: Place): Place => ({ ...place, inner: [], outer: [] });

/** These notes list the file, or a folder that holds it, in `files`. One may come more than once. */
export function notesListing(indexedVaults: IndexedVault[], path: string, place: Place): ShownNote[] {
  const listings = [
    ...[`${place.root}/${path}`, ...placesOf(path)].map((file) => ({ file, project: place.project })),
    ...(place.outer ?? []).map(({ project, path: folder }) => ({ file: `${folder}/${path}`, project })),
  ];
  return listings.flatMap(({ file, project }) =>
    indexedVaults.flatMap((indexed) =>
      notesNaming(indexed, file, notesFor({ ...alone(place), project }, indexed)).map((note) =>
        toShownNote(note, indexed, place),
      ),
    ),
  );
}

/** Before a session has a topic, notes that name the file or its folder come first, then those about its area. */
export function recallForFile(context: Context, indexedVaults: IndexedVault[], request: FileRequest): Answer {
  const { path, place, seen, now } = request;
  const most = context.settings.tool_context_max_notes;
  const considered = new Map<string, Considered>();
  const consider = (entry: Considered): void => {
    if (!considered.has(nameOf(entry))) considered.set(nameOf(entry), entry);
  };
  for (const shown of notesListing(indexedVaults, path, place)) consider({ ...shown, verdict: "injected" });
  if ([...considered.keys()].filter((name) => !seen.has(name)).length < most) {
    for (const indexed of indexedVaults)
      notesOnArea(context, indexed, request, notesFor(alone(place), indexed)).forEach(consider);
  }
  const situation = (): string => situationOf("read", path);
  const budget = { most, chars: FILE_CHARS, seen, vault: context.vault, now, situation };
  return composeAnswer([...considered.values()], budget, HEADING);
}
