import type { Context } from "../config/context.js";
import { laterSessions } from "../vault/later-sessions.js";
import { homePathOf } from "../vault/paths.js";
import { marksOf } from "../vault/text-marks.js";
import { Forgotten, idHash, nameHash, type Tombstone } from "../vault/tombstones.js";
import type { Lineage } from "./lineage.js";
import { tombstoneOfWords } from "./plan.js";
import { RemainingNotes } from "./remaining-notes.js";
import { sourceSentences } from "./source-sentences.js";
import { findTraces, localSessions, newHashes, type Traces } from "./traces.js";
import type { VaultFile, VaultFiles } from "./vault-files.js";
import { emptyTombstone, withNotes, writeTombstone } from "./write-tombstone.js";

const NO_TRACES: Traces = { sessions: [], turns: [], forks: [], notes: [] };

/**
 * This machine may know more of what a tombstone names than the one that wrote it: sessions of the project, forks, or a
 * renamed note. Those get a tombstone before anything is removed, since they could not be found afterwards.
 */
export async function writeTraceTombstones(
  context: Context,
  tombstones: Tombstone[],
  fresh: Tombstone[],
  files: VaultFiles,
  condemned: Map<VaultFile, Tombstone>,
): Promise<Tombstone[]> {
  const added: Tombstone[] = [];
  const names = new Set(tombstones.flatMap(({ notes }) => notes.map(({ name }) => name)));
  for (const tombstone of new Set([...fresh, ...condemned.values()])) {
    const traces = fresh.includes(tombstone) ? await findTraces(context, tombstone, files.all()) : NO_TRACES;
    const hashes = newHashes(traces, new Forgotten([...tombstones, ...added]));
    const its = [...condemned].flatMap(([file, by]) => (by === tombstone ? file : []));
    const notes = [...new Set([...its, ...traces.notes])].filter(({ path }) => !names.has(nameHash(homePathOf(path))));
    if (notes.length + Object.values(hashes).flat().length === 0) continue;
    const addition = { ...emptyTombstone(tombstone.kind, tombstone.time), ...hashes };
    added.push(
      ...(await writeTombstone(
        context,
        withNotes(addition, notes, new RemainingNotes(files.all(), [...condemned.keys(), ...notes])),
      )),
    );
  }
  return added;
}

/** A session here may have amended or confirmed a note that another machine forgot without knowing of that session. */
export async function writeLaterSessionTombstones(
  context: Context,
  tombstones: Tombstone[],
  files: VaultFiles,
  condemned: Map<VaultFile, Tombstone>,
): Promise<Tombstone[]> {
  const known = new Forgotten(tombstones);
  const isUnknown = (id: string): boolean => !known.touches(id) && !known.hasSession(id);
  const notes = [...condemned].flatMap(([file, { kind }]) =>
    kind === "note" && laterSessions(file).some(isUnknown) ? file : [],
  );
  if (notes.length === 0) return [];
  const survivors = new RemainingNotes(files.all(), condemned.keys());
  return writeTombstone(context, await tombstoneOfWords(context, notes, survivors, files.all()));
}

/**
 * The machine that forgot a note may have lacked its sessions' conversations, or have run a release that knows no
 * summaries or open work. The machine that captured the sessions adds what they said of the note.
 */
export async function writeRetellingTombstones(
  context: Context,
  tombstones: Tombstone[],
  fresh: Tombstone[],
  files: VaultFiles,
  lineage: Lineage,
): Promise<Tombstone[]> {
  const ofNotes = fresh.filter(({ kind, notes }) => kind === "note" && notes.length > 0);
  const local = new Set(ofNotes.length > 0 ? localSessions(context).map(({ session }) => idHash(session)) : []);
  const known = new Forgotten(tombstones);
  const added: Tombstone[] = [];
  for (const tombstone of ofNotes.filter(({ touched }) => touched.some((hash) => local.has(hash)))) {
    // A damaged history must not stop the tombstone itself from being applied.
    const notes = await lineage.removedBy(tombstone).catch(() => []);
    if (notes.length === 0) continue;
    const survivors = new RemainingNotes(files.all(), []);
    const said = await sourceSentences(context, notes, survivors, files.all(), () => []);
    const passages = marksOf(said.filter((sentence) => known.censor(sentence, 0) === sentence));
    const addition = { ...emptyTombstone("note", tombstone.time), touched: tombstone.touched, passages };
    if (passages.length > 0) added.push(...(await writeTombstone(context, addition)));
  }
  return added;
}
