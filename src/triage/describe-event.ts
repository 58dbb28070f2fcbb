import { isAbsolute, relative } from "node:path";
import type { Passage } from "../archive/turns.js";
import type { SessionEvent } from "../coding-agents/transcript/events.js";
import type { Settings } from "../config/settings.js";
import { isInside, realPath } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut, cutMiddle, oneLine, printable } from "../core/text.js";
import { faultIn, proofIn } from "./command-output.js";
import { requestOf, type Session } from "./session.js";
import { isCommit, isLookingAround, isTestRun, resultOf, usesMemento, withoutPreamble } from "./shell-commands.js";
import { isNotable } from "./significance.js";

/** Past these limits, a text is a pasted log or a generated file, and its two ends say enough. */
const MAX_CHARS = { message: 100_000, report: 12_000, document: 6000, command: 300, failure: 600 };
/** The start of a routine command says what it is, and the digest keeps no more. */
export const SHORT_COMMAND_CHARS = 100;
/** A look at files that fails in this way shows what the machine lacks. */
const UNSUPPORTED = /command not found|(?:illegal|invalid|unrecognized) option/;
const REJECTED = { refused: "Rejected by the user", interrupted: "Interrupted by the user", denied: "Not permitted" };

const clean = (text: string, max: number): string => cutMiddle(printable(redact(text)).trim(), max);

export interface Scope {
  settings: Settings;
  /** This is the top folder of the repository. */
  root: string;
  censor?: Session["censor"];
}

/** The result is relative to the repository, or undefined for a path outside it. */
export function repositoryPath(path: string, root: string): string | undefined {
  const inside = [path, isAbsolute(path) ? realPath(path) : path].find((spelling) => isInside(root, spelling));
  return inside && oneLine(redact(relative(root, inside)));
}

function describeCommand(command: string): string {
  const whole = redact(command);
  return `$ ${cut(oneLine(whole.length > SHORT_COMMAND_CHARS ? withoutPreamble(whole) : whole), MAX_CHARS.command)}`;
}

/** Output goes along only where it shows a failure or proves a fix: the rest is file contents and noise. */
function describeShell(shell: SessionEvent & { kind: "shell" }, root: string): string | undefined {
  if (usesMemento(shell) || (isLookingAround(shell) && !(shell.failed && UNSUPPORTED.test(shell.output))))
    return undefined;
  const command = describeCommand(shell.command);
  const output = (): string => {
    const text = printable(redact(shell.output));
    return root.length > 1 ? text.replaceAll(`${root}/`, "") : text;
  };
  const result = resultOf(shell);
  if (result === "failed") return `${command}\nFAILED: ${faultIn(output(), MAX_CHARS.failure)}`;
  if (shell.byPerson || result === "unknown" || !(isTestRun(shell) || isCommit(shell)))
    return shell.bySubagent ? undefined : command;
  return `${command}\nOK: ${proofIn(output())}`;
}

function describeRejection({ how, tool, command, path }: SessionEvent & { kind: "rejection" }, root: string): string {
  const call = command
    ? describeCommand(command)
    : `${oneLine(redact(tool))} ${(path && repositoryPath(path, root)) ?? ""}`;
  return `${REJECTED[how]}: ${call.trim()}`;
}

type Described = [Passage["speaker"], string | undefined];

function describeWhole(event: SessionEvent, { settings, root }: Scope): Described {
  switch (event.kind) {
    case "prompt":
    case "command":
      return ["user", clean(requestOf(event) ?? "", MAX_CHARS.message)];
    case "comment":
      return ["user", clean(event.text, MAX_CHARS.message)];
    case "reply":
    case "plan":
      return ["assistant", clean(event.text, MAX_CHARS.message)];
    case "report":
      return ["subagent", clean(event.text, MAX_CHARS.report)];
    case "shell":
      return ["tool", describeShell(event, root)];
    case "rejection":
      return ["tool", describeRejection(event, root)];
    case "edit": {
      if (event.failed) return ["tool", undefined];
      const line = `Edited ${repositoryPath(event.path, root) ?? oneLine(redact(event.path))}`;
      // A plan's decisions are in the file, not in the talk about it.
      const isDocument =
        /\.(?:md|txt|rst)$/i.test(event.path) && isNotable(event.path, root, settings.notable_patterns);
      return ["tool", isDocument ? `${line}:\n${clean(event.text, MAX_CHARS.document)}` : line];
    }
    default:
      return ["tool", undefined];
  }
}

/** The text is redacted, and leaves out what was forgotten. An event with nothing to say has none. */
export function describeEvent(event: SessionEvent, scope: Scope): Described {
  const [speaker, text] = describeWhole(event, scope);
  return [speaker, text && scope.censor ? scope.censor(text, event.time) : text];
}
