import { styleText } from "node:util";
import type { Environment } from "../config/folders.js";

type Style = Parameters<typeof styleText>[0];

const BAR_WIDTH = 24;

/** Results go to stdout; progress and warnings to stderr. */
export class Output {
  readonly hasColour: boolean;
  private shownStep = -1;
  private isBarOpen = false;

  constructor(
    readonly json: boolean,
    env: Environment,
  ) {
    this.hasColour = process.stdout.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
  }

  /** Prints `data` with `--json`, and otherwise its lines for people. */
  result(data: unknown, lines: () => (string | false | null | undefined)[]): void {
    const text = this.json ? [JSON.stringify(data, null, 2)] : lines().filter((line) => typeof line === "string");
    this.closeBar();
    if (text.length > 0) process.stdout.write(`${text.join("\n")}\n`);
  }

  note(text: string): void {
    this.closeBar();
    process.stderr.write(`${text}\n`);
  }

  /** Reports a failure, and lets the command go on to print what it did achieve. */
  fail(text: string): void {
    this.note(`memento: ${text}`);
    process.exitCode = 1;
  }

  style(style: Style, text: string): string {
    return this.hasColour ? styleText(style, text) : text;
  }

  /** Redrawn in place on a terminal; a line for each quarter elsewhere. */
  progress(label: string, done: number, total: number): void {
    const filled = Math.floor((done / total) * BAR_WIDTH);
    const bar = `${label} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total}`;
    const step = Math.floor((done / total) * 4);
    if (process.stderr.isTTY) {
      process.stderr.write(`\r${bar}${done === total ? "\n" : ""}`);
      this.isBarOpen = done !== total;
    } else if (step !== this.shownStep && step > 0) this.note(bar);
    this.shownStep = done === total ? -1 : step;
  }

  /** Work that stops early leaves the cursor at the end of its bar. */
  private closeBar(): void {
    if (this.isBarOpen) process.stderr.write("\n");
    this.isBarOpen = false;
  }
}
