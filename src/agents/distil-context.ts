import type { NoteIndex } from "../search/note-index.js";
import type { Neighbours } from "../semantic/neighbours.js";
import type { Project } from "../vault/project.js";
import type { DigestPart } from "./digest-part.js";

/** A part of a session is distilled and checked against this context. */
export interface DistilContext {
  vault: string;
  index: NoteIndex;
  project: Project;
  sessionId: string;
  part: DigestPart;
  /** This is set only when semantic search is on. */
  neighbours?: Neighbours;
  /** Recall gave this session the notes at these paths. */
  recalled?: ReadonlySet<string>;
}
