import type { Context } from "../../config/context.js";
import type { Database } from "../../core/sqlite.js";
import { isSemanticOn } from "../../semantic/locations.js";
import { openStore } from "../../semantic/vector-store.js";
import { hdbscan } from "./hdbscan.js";
import { embeddingSpace } from "./note-embeddings.js";
import { cosineAt, distanceAt, type Space } from "./space.js";
import { termSpace } from "./term-vectors.js";

export type Method = "embeddings" | "tf-idf";

/** Below this cosine, two notes share no topic. */
const LEAST_COSINE: Record<Method, number> = { embeddings: 0.35, "tf-idf": 0.12 };
/** A note and its nearest make a neighbourhood: topics are small, and a wider one loses a third of them. */
const MIN_SAMPLES = 2;
/** More notes than this make a subject, which has no one lesson. */
const PREFERRED_MAX_SIZE = 20;
/** A note is compared with this many of its cluster, at most, to tell how central it is. */
const SAMPLED_MEMBERS = 100;

interface Indexed {
  id: number;
  path: string;
}

export interface Topic<Note> {
  /** The most central note comes first. */
  notes: Note[];
  /** This is the mean cosine between the notes. */
  cohesion: number;
}

export const methodFor = (context: Context): Method => (isSemanticOn(context) ? "embeddings" : "tf-idf");

/** With semantic search on, the caller has had the notes embedded. */
export function spaceOf(context: Context, index: Database, notes: Indexed[]): Space {
  if (methodFor(context) === "tf-idf")
    return termSpace(
      index,
      notes.map(({ id }) => id),
    );
  const store = openStore(context);
  try {
    return embeddingSpace(
      store,
      notes.map(({ path }) => path),
    );
  } finally {
    store.close();
  }
}

export function clustersIn(space: Space, method: Method, minClusterSize: number, exact?: boolean): number[][] {
  const reach = distanceAt(LEAST_COSINE[method]);
  return hdbscan(space, {
    minClusterSize,
    minSamples: MIN_SAMPLES,
    preferredMaxSize: PREFERRED_MAX_SIZE,
    reach,
    exact,
  });
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** A topic is a group of `notes` that are about one thing. Many notes are in none. */
export function findTopics<Note extends Indexed>(context: Context, index: Database, notes: Note[]): Topic<Note>[] {
  const space = spaceOf(context, index, notes);
  return clustersIn(space, methodFor(context), context.settings.inception_min_cluster_size).map((points) => {
    const members = points.map((point) => {
      const distanceTo = space.measureFrom(point);
      const others = points.slice(0, SAMPLED_MEMBERS).filter((other) => other !== point);
      return { note: notes[point] as Note, nearness: mean(others.map((other) => cosineAt(distanceTo(other)))) };
    });
    members.sort((a, b) => b.nearness - a.nearness);
    return { notes: members.map(({ note }) => note), cohesion: mean(members.map(({ nearness }) => nearness)) };
  });
}
