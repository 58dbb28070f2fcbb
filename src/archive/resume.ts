import { ADAPTERS } from "../coding-agents/adapters.js";
import { shellWord } from "../core/text.js";
import type { ArchivedSession } from "./turns.js";

/** Claude Code finds a session only from the folder that it was launched in. */
export function resumeCommand({ id, agent, folder }: Pick<ArchivedSession, "id"> & Partial<ArchivedSession>): string {
  const command = `${(ADAPTERS[agent ?? "claude"] ?? ADAPTERS.claude).resume} ${shellWord(id)}`;
  return folder?.startsWith("/") ? `cd ${shellWord(folder)} && ${command}` : command;
}
