import type { Entry } from "../transcript/events.js";

const BEFORE_FIRST_TURN = -1;

/**
 * The tree finds what a rewind took back. Entries branch for harmless reasons too (parallel tool results), so its nodes
 * are turns: a turn is abandoned when the last turn does not descend from it.
 */
export class TurnTree {
  private readonly turnOfEntry = new Map<string, number>();
  private readonly parents: number[] = [];
  private readonly startTimes: number[] = [];
  private isChained = true;

  /**
   * The result is the turn that an entry follows from. Where the chain is broken, that is the latest: nothing is
   * dropped on a guess.
   */
  place(entry: Entry): number {
    const parent = entry.parentUuid ?? entry.logicalParentUuid;
    if (entry.type === "assistant" && !parent) this.isChained = false;
    const startsAfresh =
      parent === undefined &&
      entry.parentUuid === null &&
      this.isChained &&
      entry.type !== "system" &&
      !entry.isCompactSummary;
    const known = typeof parent === "string" ? this.turnOfEntry.get(parent) : undefined;
    return this.remember(entry, known ?? (startsAfresh ? BEFORE_FIRST_TURN : this.parents.length - 1));
  }

  begin(entry: Entry, parentTurn: number, time: number): number {
    this.startTimes.push(time);
    return this.remember(entry, this.parents.push(parentTurn) - 1);
  }

  /** A subagent's log is placed by time, since it has no links into the main one. */
  turnAt(time: number): number {
    return this.startTimes.findLastIndex((start) => start <= time);
  }

  abandoned(): Set<number> {
    const turns = new Set(this.parents.keys());
    for (let turn = this.parents.length - 1; turn >= 0; turn = this.parents[turn] ?? BEFORE_FIRST_TURN)
      turns.delete(turn);
    return turns;
  }

  private remember(entry: Entry, turn: number): number {
    if (typeof entry.uuid === "string") this.turnOfEntry.set(entry.uuid, turn);
    return turn;
  }
}
