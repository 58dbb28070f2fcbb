import type { Passage } from "../archive/turns.js";

/** A part is as much of a session as one model call gets. */
export interface DigestPart {
  passages: Passage[];
  /** These files were read or edited. Their paths are relative to the repository. */
  files: string[];
  /** The last test run passed. */
  testsPass: boolean;
  committed: boolean;
}
