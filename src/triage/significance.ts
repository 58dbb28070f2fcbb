import { isAbsolute, relative } from "node:path";
import {
  ASKS_CHOICE,
  CORRECTION,
  DECISION,
  isHedged,
  REMEMBER,
  sentencesOf,
  WEIGHS_CHOICE,
} from "../agents/sentences.js";
import { stanceOf } from "../agents/speakers.js";
import type { SessionEvent } from "../coding-agents/transcript/events.js";
import type { Settings } from "../config/settings.js";
import { isInside } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { plural } from "../core/text.js";
import { isLookingAround, purposeOf, resultOf } from "./shell-commands.js";

const LONG_INVESTIGATION_STEPS = 12;
const SEQUEL_EXCHANGES = 3;
/** A shorter reply has no room for a choice and its reason. */
const MIN_ADVICE_CHARS = 120;
/** Claude Code records the answer to a question with options in this way. */
const PICKED = /^"[^\n]*" → "/;

const wordsOf = (text: string): string =>
  ` ${text
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .map((word) => word.replace(/s$/, ""))
    .join(" ")} `;

/** Patterns match whole words of the path below the project: `explanation.md` is no plan, nor is all of `~/design/`. */
export function isNotable(path: string, folder: string, patterns: string[]): boolean {
  const isBelow = !isAbsolute(path) || isInside(folder, path);
  const words = wordsOf(isBelow ? relative(folder, path) : path.split("/").slice(-2).join("/"));
  const isProse = /\.(?:mdx?|txt|rst|adoc|org)$|\/[^./]+$/i.test(path);
  // A bare word names a kind of document: `plan.ts` and `design/button.css` are code.
  return patterns.some((pattern) => (isProse || /[./]/.test(pattern)) && words.includes(wordsOf(pattern)));
}

/** Significance decides, with no model, whether a run of events is worth a model's time. */
export class Significance {
  private exchanges = 0;
  private steps = 0;
  private hasReply = false;
  private isAskedToChoose = false;
  private hasEditedInTurn = false;
  /** The agent has weighed a choice since the person last spoke, and has changed nothing. */
  private hasAdvised = false;
  private readonly edited = new Set<string>();
  private readonly failing = new Map<string, { changedSince: boolean }>();
  private readonly signals = new Set<string>();

  constructor(
    private readonly settings: Settings,
    private readonly folder: string,
  ) {}

  add(event: SessionEvent): void {
    if (event.kind === "prompt") this.exchanges++;
    if (event.kind === "prompt" || event.kind === "comment") this.listen(event.text);
    if (event.kind === "command") this.listen(event.args);
    if (event.kind === "comment" && event.isCorrection) this.signals.add("a correction");
    if (event.kind === "reply") {
      this.hasReply = true;
      const isAdvice =
        event.text.length >= MIN_ADVICE_CHARS && (this.isAskedToChoose || WEIGHS_CHOICE.test(event.text));
      this.hasAdvised ||= isAdvice && !this.hasEditedInTurn;
    }
    if (event.kind === "plan") this.signals.add("a settled design question");
    if (event.kind === "read" || event.kind === "search" || event.kind === "shell") this.steps++;
    if (event.kind === "edit" && !event.failed) {
      this.edited.add(event.path);
      [this.hasEditedInTurn, this.hasAdvised] = [true, false];
      this.noteChange();
    }
    if (event.kind === "shell" && !event.byPerson && !isLookingAround(event)) {
      const purpose = purposeOf(event);
      if (resultOf(event) === "failed") this.failing.set(purpose, { changedSince: false });
      else if (this.failing.get(purpose)?.changedSince) this.signals.add("a failing command that was then fixed");
      else if (!this.failing.delete(purpose)) this.noteChange();
    }
  }

  /** The list is empty when the events are not substantial. */
  reasons(): string[] {
    const { exchange_threshold, file_count_threshold, notable_patterns, capture_signals } = this.settings;
    const notable = [...this.edited].find((path) => isNotable(path, this.folder, notable_patterns));
    const isInvestigation = this.steps >= LONG_INVESTIGATION_STEPS && this.hasReply;
    return [
      this.exchanges >= exchange_threshold && plural(this.exchanges, "exchange"),
      this.edited.size >= file_count_threshold && `${plural(this.edited.size, "file")} edited`,
      notable && `a notable file edited (${redact(notable.split("/").at(-1) ?? "")})`,
      ...(capture_signals ? [...this.signals, isInvestigation && `a long investigation (${this.steps} steps)`] : []),
    ].filter((reason) => typeof reason === "string");
  }

  get hasEdits(): boolean {
    return this.edited.size > 0;
  }

  get hasSignals(): boolean {
    return this.signals.size > 0;
  }

  /** The rest of a session that already mattered has a lower bar: its conclusion is often there. */
  get isSequel(): boolean {
    return this.hasEdits || this.exchanges >= SEQUEL_EXCHANGES;
  }

  private noteChange(): void {
    for (const failure of this.failing.values()) failure.changedSince = true;
  }

  private listen(typed: string): void {
    const text = redact(typed);
    if (this.hasReply && CORRECTION.test(text)) this.signals.add("a correction");
    if (this.hasAdvised && (stanceOf(text.trim()) === "yes" || PICKED.test(text)))
      this.signals.add("a settled design question");
    [this.hasEditedInTurn, this.hasAdvised] = [false, false];
    this.isAskedToChoose = ASKS_CHOICE.test(text);
    for (const sentence of sentencesOf(text)) {
      if (REMEMBER.test(sentence)) this.signals.add("a request to remember");
      if (DECISION.test(sentence) && !isHedged(sentence)) this.signals.add("a stated decision");
    }
  }
}
