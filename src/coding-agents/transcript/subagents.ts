import type { TranscriptFormat } from "../adapter.js";
import { noFacts, pathsSeenIn } from "./events.js";

type Reading = Pick<TranscriptFormat, "read" | "subagentLogs">;

/**
 * An agent whose subagents log as its sessions do needs no other code to read them. A session gains their edits, and the
 * paths that they looked at. It has their reports already, and nothing else is taken, since a log may repeat its words.
 */
export function withSubagents(read: Reading["read"], subagentLogs: Reading["subagentLogs"]): Reading {
  return {
    subagentLogs,
    *read(file, facts) {
      const turnStarts: number[] = [];
      for (const event of read(file, facts)) {
        if (event.turn >= 0) turnStarts[event.turn] ??= event.time;
        yield event;
      }
      for (const log of subagentLogs(file)) {
        const own = { ...noFacts(facts.agent), otherPaths: facts.otherPaths };
        for (const event of read(log, own)) {
          for (const path of pathsSeenIn(event)) facts.otherPaths.add(path);
          if (event.kind !== "edit") continue;
          yield { ...event, turn: turnStarts.findLastIndex((start) => start <= event.time), bySubagent: true };
        }
        for (const folder of own.folders) facts.otherPaths.add(folder);
      }
    },
  };
}
