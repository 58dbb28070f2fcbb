/** A statement is something that the person said and that may last. Its texts are redacted. */
export interface Statement {
  /** This is the id of the transcript entry. */
  id: string;
  time: number;
  /** The text holds the sentences that sound durable, with their neighbours. */
  text: string;
  /** These sentences of the text leave no doubt. */
  outright: string[];
}

/**
 * This fact has passed our checks, and is on its way into memory.md. Other facts are named by their text, since lines
 * move.
 */
export interface AcceptedFact {
  text: string;
  isGeneral: boolean;
  weight: number;
  /** This line says the same already. */
  repeats?: string;
  replaces: string[];
}

/** A job of the Stop hook carries this work. */
export interface SnapshotWork {
  /** Finished statements are taken off the front. */
  statements: Statement[];
  /** These bytes of the transcript hold a turn that was too long for the hook to read. */
  unread?: { from?: number; to: number };
  /** The checked answer for the first statement is kept until it is written. */
  accepted?: AcceptedFact[];
  /** Facts were moved into these notes. */
  notes?: string[];
}
