import type { NoteIndex } from "../search/note-index.js";
import type { Neighbours } from "../semantic/neighbours.js";
import type { Project } from "../vault/project.js";
import type { DigestPart } from "./digest-part.js";

/** What a part of a session is distilled and checked against. */
export interface DistilContext {
  vault: string;
  index: NoteIndex;
  project: Project;
  sessionId: string;
  part: DigestPart;
  /** Only with semantic search on. */
  neighbours?: Neighbours;
  /** The paths of the notes that recall gave this session. */
  recalled?: ReadonlySet<string>;
}
