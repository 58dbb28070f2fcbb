import type { IndexedVault } from "../search/indexed-vaults.js";
import { type Topic, topicSearch } from "../search/topic.js";
import { type Considered, toShownNote } from "./answer.js";
import { nameOf } from "./frame.js";
import { notesFor, type Place } from "./place.js";

const LEAST_CLOSENESS = 0.17;
const LEAST_SHARE_OF_BEST = 0.6;
/** Among more notes, more are close by chance. The bar rises by this much each time that they double. */
const CROWDING = { notes: 100, step: 0.03 };
const LEAST_TERMS = 2;
const MOST_NOTES = 3;

export interface TopicRequest {
  topic: Topic;
  place: Place;
  seen: ReadonlySet<string>;
  /** The briefing gave the titles of these notes, and to be near the topic is no reason to give them again. */
  listed: ReadonlySet<string>;
  /** A lone prompt is too little to go by among notes that are about anything. */
  hasHistory: boolean;
}

export type TopicNote = Considered & { closeness: number; matched: string[] };

/** These are the notes that are close to what the session is about, whatever its last prompt says. */
export function notesOnTopic(indexedVaults: IndexedVault[], request: TopicRequest): TopicNote[] {
  const { topic, place, seen, listed, hasHistory } = request;
  const projects = [place.project, ...(place.inner ?? []).slice(0, 3).map((name) => name.toLowerCase())];
  const found = indexedVaults.flatMap((indexed) => {
    const { where, values } = notesFor(place, indexed);
    const filter = { where: `${where} AND successor IS NULL`, values };
    return [...projects, ...(hasHistory ? [null] : [])].flatMap((project) => {
      const search = topicSearch(indexed.database, topic, project);
      const crowding = CROWDING.step * Math.log2(Math.max(1, search.notes / CROWDING.notes));
      return search.closest(filter).map(({ note, closeness, matched }) => ({
        ...toShownNote(note, indexed, place),
        closeness,
        matched,
        crowding,
      }));
    });
  });
  found.sort((a, b) => b.closeness - a.closeness);

  const best = found[0]?.closeness ?? 0;
  let left = MOST_NOTES;
  return found.slice(0, 12).map(({ crowding, ...entry }) => {
    const bar = Math.max(LEAST_CLOSENESS + crowding, LEAST_SHARE_OF_BEST * best);
    if (entry.closeness < bar || entry.matched.length < LEAST_TERMS) return { ...entry, verdict: "weak" };
    if (seen.has(nameOf(entry)) || listed.has(nameOf(entry))) return { ...entry, verdict: "seen" };
    return { ...entry, verdict: left-- > 0 ? "injected" : "no-room" };
  });
}
