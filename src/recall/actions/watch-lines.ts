import type { IndexedVault } from "../../search/indexed-vaults.js";
import type { Topic } from "../../search/topic.js";
import { toShownNote } from "../answer.js";
import { nameOf } from "../frame.js";
import type { Place } from "../place.js";
import { Closeness, LEAST_CLOSENESS } from "./closeness.js";
import { alternativesOf, isWide, literalsOf } from "./globs.js";
import type { ActionKind } from "./notes-for-action.js";
import { commandsIn } from "./shell-commands.js";
import { currentNotes, loadNotes, projectsAt, type Trigger, triggersAt } from "./triggered-notes.js";

/*
 * A line is a kind of action, then the pieces that its text must all hold for a note to speak, with tabs between. Only
 * ASCII letters and digits are kept, on both sides, so quoting and JSON's escapes make no difference. A line may let
 * through a call that gets no note, but never the reverse.
 */

/** Past these numbers the list would cost a prompt too much, so Node is asked instead. */
const MOST = { triggers: 600, compared: 48 };

export interface WatchRequest {
  place: Place;
  topic: Topic;
  seen: ReadonlySet<string>;
  watchesReads: boolean;
}

const plain = (text: string): string => text.replace(/[^A-Za-z0-9]+/g, " ");
const line = (kind: ActionKind, pieces: string[]): string => [kind, ...pieces.map(plain)].join("\t");

/** A letter with an accent has two spellings in a path, so it counts as a wildcard. */
const pathPieces = (glob: string): string[] => literalsOf(` ${glob} `).flatMap((text) => text.split(/[^ -~]+/));

const LINES_OF = {
  command: (pattern: string) => [
    line(
      "command",
      commandsIn(pattern).flatMap(([program, ...rest]) => [` ${program} `, ` ${rest.join(" ")} `]),
    ),
  ],
  // Colour codes may stand between the words of a failure.
  error: (pattern: string) => [line("error", plain(pattern).split(" "))],
  edit: (pattern: string) => alternativesOf(pattern).map((glob) => line("edit", pathPieces(glob))),
};

function triggerLines(indexed: IndexedVault, comparison: Closeness, { place, seen }: WatchRequest): string[] {
  return (["command", "edit", "error"] as const).flatMap((kind) => {
    const triggers = triggersAt(indexed, place, kind, MOST.triggers);
    if (triggers.length === MOST.triggers) return line(kind, []);
    const ids = triggers.map(({ note }) => note);
    const unseen = loadNotes(indexed, place, ids, MOST.triggers).filter((shown) => !seen.has(nameOf(shown)));
    const notes = new Map(unseen.map(({ note }) => [note.id, note]));
    let compared = 0;
    const maySpeak = ({ note: id, pattern }: Trigger): boolean => {
      const note = notes.get(id);
      if (!note) return false;
      if (kind !== "edit" || !alternativesOf(pattern).every(isWide) || compared++ >= MOST.compared) return true;
      return (comparison.of(note) ?? 1) >= LEAST_CLOSENESS.wideGlob;
    };
    return triggers.filter(maySpeak).flatMap(({ pattern }) => LINES_OF[kind](pattern));
  });
}

/** These are the files that the notes close to the topic list. Those of a note that they superseded count too. */
function filesOnTopic(indexed: IndexedVault, comparison: Closeness, { place, seen }: WatchRequest): string[] {
  const { where, values } = currentNotes(place, indexed);
  const listsFiles = `(EXISTS (SELECT 1 FROM files WHERE files.note = notes.id)
    OR EXISTS (SELECT 1 FROM notes AS old WHERE old.successor = notes.id))`;
  const ids: number[] = [];
  for (const project of projectsAt(place)) {
    const close: number[] = [];
    for (let isDone = false; !isDone; ) {
      if (close.length >= MOST.compared) return ["*"];
      const found = comparison
        .searchIn(project)
        .closest({ where: `${where} AND ${listsFiles} AND id NOT IN (${close})`, values });
      const enough = found.filter(({ closeness }) => closeness >= LEAST_CLOSENESS.listedFile);
      close.push(...enough.map(({ note }) => note.id));
      for (const { note } of enough) if (!seen.has(nameOf(toShownNote(note, indexed, place)))) ids.push(note.id);
      isDone = enough.length <= found.length / 2;
    }
  }
  const sql = `WITH RECURSIVE versions(id) AS
      (SELECT value FROM json_each(?) UNION SELECT notes.id FROM versions JOIN notes ON successor = versions.id)
    SELECT DISTINCT file FROM versions CROSS JOIN files ON note = versions.id`;
  return indexed.database.all<{ file: string }>(sql, JSON.stringify(ids)).map(({ file }) => file);
}

/** The lines cover every action on which one of these vaults' notes could still speak. */
export function watchLines(indexedVaults: IndexedVault[], request: WatchRequest): string[] {
  const { place, topic, watchesReads } = request;
  const lines = indexedVaults.flatMap((indexed) => {
    const comparison = new Closeness(indexed, topic);
    const files = topic.length > 0 ? filesOnTopic(indexed, comparison, request) : [];
    const pieces = files.map((file) => pathPieces(file.replace(`${place.root}/`, "")));
    return [
      ...triggerLines(indexed, comparison, request),
      ...pieces.map((each) => line("edit", each)),
      ...(watchesReads ? pieces.map((each) => line("read", each)) : []),
    ];
  });
  // Before a session has a topic, a read is matched by the words of its path, which only Node can do.
  return [...new Set(watchesReads && topic.length === 0 ? [...lines, line("read", [])] : lines)];
}
