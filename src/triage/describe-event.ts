import { isAbsolute, relative } from "node:path";
import type { Passage } from "../archive/turns.js";
import type { Settings } from "../config/settings.js";
import { isInside, realPath } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut, cutMiddle, oneLine, printable } from "../core/text.js";
import { requestOf, type Session } from "./session.js";
import { hasFailed, isCommit, isLookingAround, isTestRun, usesMemento } from "./shell-commands.js";
import { isNotable } from "./significance.js";
import type { SessionEvent } from "./transcript/events.js";

/** Past these limits, a text is a pasted log or a generated file, and its two ends say enough. */
const MAX_CHARS = { message: 100_000, report: 12_000, document: 6000, command: 300, failure: 700, success: 300 };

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

/** Output goes along only where it shows a failure or proves a fix: the rest is file contents and noise. */
function describeShell(shell: SessionEvent & { kind: "shell" }): string | undefined {
  if (usesMemento(shell) || isLookingAround(shell)) return undefined;
  const command = `$ ${cut(oneLine(redact(shell.command)), MAX_CHARS.command)}`;
  if (hasFailed(shell)) return `${command}\nFAILED: ${clean(shell.output, MAX_CHARS.failure)}`;
  if (shell.byPerson || !(isTestRun(shell) || isCommit(shell))) return shell.bySubagent ? undefined : command;
  return `${command}\nOK: ${clean(shell.output, MAX_CHARS.success)}`;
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
      return ["tool", describeShell(event)];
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
