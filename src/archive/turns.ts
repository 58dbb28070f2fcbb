export interface Passage {
  speaker: "user" | "assistant" | "subagent" | "tool";
  /** Redacted. */
  text: string;
  time: number;
  /** In a digest, this marks a plan that the person approved. */
  isApproved?: boolean;
}

/** A prompt and all that followed it, up to the next. */
export interface Turn {
  /** Its first entry's, which a fork of the session keeps. */
  id: string;
  time: number;
  summary: string;
  passages: Passage[];
}

export interface ArchivedSession {
  id: string;
  agent: "claude" | "codex";
  project: string;
  branch?: string;
  /** Where it was launched, and so where it can be resumed. */
  folder: string;
}

/** What was said, without the tools' chatter. */
export function dialogueOf({ passages }: Turn): string {
  return passages
    .filter(({ speaker }) => speaker !== "tool")
    .map(({ speaker, text }) => `${speaker}: ${text}`)
    .join("\n");
}
