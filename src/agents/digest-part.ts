import type { Passage } from "../archive/turns.js";

/** A part is as much of a session as one model call gets. */
export interface DigestPart {
  passages: Passage[];
  /** These files were read or edited. Their paths are relative to the repository. */
  files: string[];
  /** These are the files among them that were edited. A digest that 0.2.0 stored does not say. */
  edited?: string[];
  /** The last test run passed. */
  testsPass: boolean;
  committed: boolean;
}
