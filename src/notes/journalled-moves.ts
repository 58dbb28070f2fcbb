import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeError, errorCode } from "../core/errors.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { withArchiveMark, withRestoredMark } from "../vault/archive-mark.js";
import { moveJournalPath, moveProgressPath } from "../vault/identity.js";
import { listNotePaths } from "../vault/paths.js";
import type { VaultWriter } from "../vault/writer.js";
import { Relinker } from "./relink.js";

/*
 * Every command that moves several files or rewrites links does it here. The journal holds the plan and no note's text.
 * Whoever finishes it therefore works on the notes as they are then: edits stay, and nothing removed comes back.
 */

const JOURNAL_FORMAT = 1;

export interface Move {
  from: string;
  to: string;
  mark?: "archived" | "restored";
  /** This says why the note is archived. */
  reason?: string;
}

export interface MovePlan {
  /** This is the subject of the commit. */
  subject: string;
  moves: Move[];
  /** If this is true, the links to and from the notes follow them. */
  relinks: boolean;
  /** This identifies the command, as `requestOf` does. */
  request?: string;
}

/** Progress is written before the step that it names, so only that step is ever in doubt. */
interface Progress {
  /** This is the index of the current move, or the number of moves once all have been tried. */
  move: number;
  /** These are the indexes of the moves that failed. */
  failed: number[];
  /** This note's links are being rewritten. `before` and `after` are fingerprints of its text. */
  note?: { path: string; before: string; after: string };
}

export interface Relinked {
  /** The links in these notes were rewritten. */
  relinked: string[];
  /** Each entry names a note that could not be read or written, so its links may be stale. */
  problems: string[];
}

export interface MoveResult extends Relinked {
  /** The map leads from each note's old path to its new one. */
  moves: Map<string, string>;
  failures: { move: Move; error: unknown }[];
}

export type FinishedMoves = Omit<MoveResult, "failures"> & Pick<MovePlan, "subject" | "request">;

/** A command is identified by its words, so that it is recognised when it is typed again. */
export const requestOf = (...words: string[]): string => fingerprint(words.join("\0"));

/** If `request` is the command that was just finished, the result is the answer that it would have given. */
export function answerTo(
  request: string,
  finished: FinishedMoves | undefined,
): (Relinked & { from: string; path: string }) | undefined {
  const [move] = finished?.moves ?? [];
  if (!move || finished?.request !== request) return undefined;
  return { path: move[1], from: move[0], relinked: finished.relinked, problems: finished.problems };
}

/** A full disk stops the work and keeps its journal, since every further file would fail too. */
function unlessDiskIsFull(error: unknown): unknown {
  if (errorCode(error) === "ENOSPC") throw error;
  return error;
}

class MoveRun {
  private readonly result: MoveResult = { moves: new Map(), failures: [], relinked: [], problems: [] };

  constructor(
    private readonly writer: VaultWriter,
    private readonly plan: MovePlan,
    /** An interrupted run had come this far. */
    private readonly earlier?: Progress,
    private progress: Progress = earlier ?? { move: 0, failed: [] },
  ) {}

  finish(): MoveResult {
    const { context } = this.writer;
    this.writer.describe(this.plan.subject);
    for (const [place, move] of this.plan.moves.entries()) {
      try {
        if (this.make(move, place)) this.result.moves.set(move.from, move.to);
      } catch (error) {
        this.result.failures.push({ move, error: unlessDiskIsFull(error) });
        this.progress = { ...this.progress, failed: [...this.progress.failed, place] };
      }
    }
    if (this.plan.relinks && this.result.moves.size > 0) this.relink();
    for (const { from, to, mark } of this.plan.moves) {
      if (mark === "restored" && this.result.moves.has(from))
        this.attempt(`${to} still has its archive mark`, () =>
          this.writer.update(to, (text) => text && withRestoredMark(text)),
        );
    }
    removeFile(moveJournalPath(context));
    removeFile(moveProgressPath(context));
    return this.result;
  }

  /**
   * The result is true if the note is at its new place. A note that the user has since moved or removed is left alone.
   */
  private make({ from, to, mark, reason }: Move, place: number): boolean {
    const { writer, earlier } = this;
    const has = (path: string): boolean => existsSync(join(writer.context.vault, path));
    if (earlier && place < earlier.move) return !earlier.failed.includes(place) && has(to);
    if (earlier && !has(from)) return place === earlier.move && has(to);
    this.note({ move: place });
    // The mark goes first: it means nothing outside the archive, and a note inside without it has lost its way back.
    if (mark === "archived")
      writer.update(from, (text) => (text === undefined ? text : withArchiveMark(text, from, reason)));
    writer.move(from, to);
    return true;
  }

  private relink(): void {
    const { moves } = this.result;
    const { vault } = this.writer.context;
    this.note({ move: this.plan.moves.length });
    const places = new Set(moves.values());
    const paths = [...new Set([...listNotePaths(vault).filter((path) => !places.has(path)), ...moves.keys()])].sort();
    const relinker = new Relinker(vault, paths, moves);
    for (const path of paths) {
      const now = relinker.moved(path);
      const rewrite = (text: string): string => {
        const rewritten = this.isRelinked(path, text) ? text : relinker.rewrite(path, text);
        if (rewritten !== text) this.note({ note: { path, before: fingerprint(text), after: fingerprint(rewritten) } });
        return rewritten;
      };
      this.attempt(`The links in ${now} were not rewritten`, () => {
        if (this.writer.update(now, (text) => text && rewrite(text))) this.result.relinked.push(now);
      });
    }
  }

  /**
   * A moved note's relative links must not be rewritten twice, so a note that was edited during its step counts as
   * done.
   */
  private isRelinked(path: string, text: string): boolean {
    const last = this.earlier?.note;
    if (!last || path !== last.path) return last !== undefined && path < last.path;
    return this.result.moves.has(path) ? fingerprint(text) !== last.before : fingerprint(text) === last.after;
  }

  private note(step: Partial<Progress>): void {
    this.progress = { ...this.progress, ...step };
    writeRecord(moveProgressPath(this.writer.context), JOURNAL_FORMAT, this.progress);
  }

  private attempt(what: string, work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.result.problems.push(`${what}: ${describeError(unlessDiskIsFull(error))}`);
    }
  }
}

/** A move that fails does not stop the others. The caller has finished any earlier moves, as `editVault` does. */
export function tryMoves(writer: VaultWriter, plan: MovePlan): MoveResult {
  removeFile(moveProgressPath(writer.context));
  writeRecord(moveJournalPath(writer.context), JOURNAL_FORMAT, plan);
  return new MoveRun(writer, plan).finish();
}

/** Unlike `tryMoves`, this throws if a move failed. */
export function makeMoves(writer: VaultWriter, plan: MovePlan): Relinked {
  const { failures, relinked, problems } = tryMoves(writer, plan);
  if (failures[0]) throw failures[0].error;
  return { relinked, problems };
}

/** If a command was interrupted, its remaining work is carried out. */
export function finishMoves(writer: VaultWriter): FinishedMoves | undefined {
  const { context } = writer;
  const plan = readRecord<MovePlan>(moveJournalPath(context), JOURNAL_FORMAT);
  if (!plan) return void removeFile(moveJournalPath(context));
  const progress = readRecord<Progress>(moveProgressPath(context), JOURNAL_FORMAT) ?? { move: -1, failed: [] };
  const { moves, failures, relinked, problems } = new MoveRun(writer, plan, progress).finish();
  const unmoved = failures.map(({ move, error }) => `${move.from} was not moved: ${describeError(error)}`);
  return { subject: plan.subject, request: plan.request, moves, relinked, problems: [...unmoved, ...problems] };
}
