import type { SessionEvent } from "../coding-agents/transcript/events.js";
import { cut } from "../core/text.js";
import { faultIn, GAP, shapeOf, tellsOfFault } from "./command-output.js";
import { SHORT_COMMAND_CHARS } from "./describe-event.js";
import { isCommit, purposeOf } from "./shell-commands.js";

/** After this many failures in a row, a command is in a loop, and one line a try shows how that goes. */
const LOOP_TRIES = 2;
const LOOP_FAULT_CHARS = 220;
const FAILED = "FAILED: ";

/** The log knows which commands and edits a part has shown, and leaves out what would only repeat them. */
export class ToolLog {
  private readonly failures = new Map<string, number>();
  private readonly faults = new Set<string>();
  /** These lines have been shown since the last failure or message from the person. */
  private readonly shown = new Set<string>();

  /** Code has been edited since the person's last message. */
  hasEdits = false;

  startTurn(): void {
    this.hasEdits = false;
    this.shown.clear();
  }

  /** The result is empty when the line is no news. */
  edit(line: string): string {
    this.hasEdits = true;
    return this.isNew(line) ? line : "";
  }

  /** `text` is the command on one line, and then its result, if it has one. */
  shell(event: SessionEvent & { kind: "shell" }, text: string): string {
    const [command = "", ...output] = text.split("\n");
    const purpose = purposeOf(event);
    if (output[0]?.startsWith(FAILED)) {
      const tries = this.failures.get(purpose) ?? 0;
      this.failures.set(purpose, tries + 1);
      this.shown.clear();
      return `${command}\n${FAILED}${this.newFault(output.join("\n").slice(FAILED.length), tries)}`;
    }
    const isCure = this.failures.delete(purpose) || (this.shown.size === 0 && this.failures.size > 0);
    if (isCommit(event)) return text;
    // Calls that part only at a long number, such as an id, are one step.
    const isNew = this.isNew(cut(command, SHORT_COMMAND_CHARS).replace(/\d{4,}.*/, ""));
    if (isCure || event.byPerson) return text;
    return isNew ? [cut(command, SHORT_COMMAND_CHARS), ...output].join("\n") : "";
  }

  private isNew(line: string): boolean {
    return this.shown.size < this.shown.add(line).size;
  }

  private newFault(fault: string, tries: number): string {
    const lines = fault.split("\n");
    const shapes = lines.map((line) => shapeOf(line.replace(`${GAP} `, "")));
    const fresh = tries === 0 ? lines : lines.filter((_, at) => !this.faults.has(shapes[at] ?? ""));
    for (const shape of shapes) this.faults.add(shape);
    if (fresh.length === 0 || (lines.some(tellsOfFault) && !fresh.some(tellsOfFault))) return "as before";
    return tries < LOOP_TRIES
      ? fresh.join("\n")
      : faultIn(fresh.join("\n").replaceAll(`${GAP} `, ""), LOOP_FAULT_CHARS);
  }
}
