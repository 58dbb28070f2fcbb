/** Something that the person said and that may last. Its texts are redacted. */
export interface Statement {
  /** That of its transcript entry. */
  id: string;
  time: number;
  /** The sentences that sound durable, with their neighbours. */
  text: string;
  /** Those among them that leave no doubt. */
  outright: string[];
}

/** A fact that has passed our checks, on its way into memory.md. Other facts are named by their text, since lines move. */
export interface AcceptedFact {
  text: string;
  isGeneral: boolean;
  weight: number;
  /** The line that says the same already. */
  repeats?: string;
  replaces: string[];
}

/** What a job of the Stop hook carries. */
export interface SnapshotWork {
  /** Done ones are taken off the front. */
  statements: Statement[];
  /** A turn too long for the hook to read, in bytes of the transcript. */
  unread?: { from?: number; to: number };
  /** The checked answer for the first statement, kept until it is written. */
  accepted?: AcceptedFact[];
  /** The notes that facts were moved into. */
  notes?: string[];
}
