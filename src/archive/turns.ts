import type { AgentName } from "../coding-agents/adapter.js";

export interface Passage {
  speaker: "user" | "assistant" | "subagent" | "tool";
  /** The text is already redacted. */
  text: string;
  time: number;
  /** In a digest, this marks a plan that the person approved. */
  isApproved?: boolean;
}

/** A turn is a prompt and all that followed it, up to the next prompt. */
export interface Turn {
  /** This is the id of the turn's first entry, which a fork of the session keeps. */
  id: string;
  time: number;
  summary: string;
  passages: Passage[];
}

export interface ArchivedSession {
  id: string;
  agent: AgentName;
  project: string;
  branch?: string;
  /** The session was launched in this folder, and so can be resumed there. */
  folder: string;
}

/** The dialogue is what was said, without the tools' chatter. */
export function dialogueOf({ passages }: Turn): string {
  return passages
    .filter(({ speaker }) => speaker !== "tool")
    .map(({ speaker, text }) => `${speaker}: ${text}`)
    .join("\n");
}
