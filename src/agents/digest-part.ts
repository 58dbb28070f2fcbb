import type { Passage } from "../archive/turns.js";

/** As much of a session as one model call gets. */
export interface DigestPart {
  passages: Passage[];
  /** Read or edited, relative to the repository. */
  files: string[];
  /** The last test run passed. */
  testsPass: boolean;
  committed: boolean;
}
