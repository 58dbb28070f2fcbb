import type { NoteCard } from "../../search/candidates.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import { type Topic, topicSearch } from "../../search/topic.js";

/** The weaker a note's tie to an action is, the closer it must be to the session's topic. */
export const LEAST_CLOSENESS = { trigger: 0, wideGlob: 0.05, listedFile: 0.16 };

const ANY_NOTE = { where: "1", values: [] };

/** This compares one vault's notes with the session's topic, each among the notes of its own project. */
export class Closeness {
  constructor(
    private readonly indexed: IndexedVault,
    private readonly topic: Topic,
  ) {}

  searchIn(project: string): ReturnType<typeof topicSearch> {
    return topicSearch(this.indexed.database, this.topic, project);
  }

  /** The result is undefined while the session has no topic. */
  of({ id, project }: NoteCard): number | undefined {
    if (this.topic.length === 0) return undefined;
    return this.searchIn(project ?? "").compare([id], ANY_NOTE)[0]?.closeness ?? 0;
  }
}
