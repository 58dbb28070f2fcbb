import type { NoteIndex } from "../search/note-index.js";
import type { Draft } from "../vault/draft.js";
import { type Note, readNotes } from "../vault/note.js";
import { normaliseTags } from "../vault/tags.js";

const CANDIDATES = 2;

/** Shared words alone would link notes by chance, so the two must also be about one file, or have two tags in common. */
function isAboutTheSame({ files = [], tags = [] }: Draft, note: Note): boolean {
  const sharedTags = normaliseTags(tags, {}).filter((tag) => note.tags.includes(tag));
  return sharedTags.length >= 2 || files.some((file) => note.files.includes(file));
}

/** A model names related notes sparingly. A draft that has none is linked to the most similar one, if that is close. */
export function withRelatedNote<T extends Draft>(vault: string, index: NoteIndex, project: string, draft: T): T {
  if (draft.related?.length || draft.supersedes || draft.conflicts_with) return draft;
  const nearest = readNotes(vault, index.nearest(`${draft.title}\n${draft.body}`, { project, limit: CANDIDATES }));
  const related = nearest.find((note) => isAboutTheSame(draft, note));
  return related ? { ...draft, related: [related.id] } : draft;
}
