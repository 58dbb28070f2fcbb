import { styleText } from "node:util";
import type { Environment } from "../config/folders.js";

type Style = Parameters<typeof styleText>[0];

const BAR_WIDTH = 24;

/** Results go to stdout. Progress and warnings go to stderr. */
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

  /** `data` is printed with `--json`, and otherwise `lines` are printed for people. */
  result(data: unknown, lines: () => (string | false | null | undefined)[]): void {
    const text = this.json ? [JSON.stringify(data, null, 2)] : lines().filter((line) => typeof line === "string");
    this.closeBar();
    if (text.length > 0) process.stdout.write(`${text.join("\n")}\n`);
  }

  note(text: string): void {
    this.closeBar();
    process.stderr.write(`${text}\n`);
  }

  /** The command goes on after the failure is reported, so that it can print what it did achieve. */
  fail(text: string): void {
    this.note(`memento: ${text}`);
    process.exitCode = 1;
  }

  style(style: Style, text: string): string {
    return this.hasColour ? styleText(style, text) : text;
  }

  /** A terminal redraws the bar in place. Other outputs get a line for each quarter. */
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
