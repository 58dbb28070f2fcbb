import { decodeText } from "../core/decode.js";
import { MementoError } from "../core/errors.js";
import { readAll } from "../core/stdin.js";
import { oneLine } from "../core/text.js";
import type { Edited } from "../notes/edit.js";
import { idOf } from "../vault/paths.js";
import type { Output } from "./output.js";

export async function readInputText(output: Output): Promise<string> {
  if (process.stdin.isTTY) output.note("Type the text, and end it with Ctrl-D.");
  const text = decodeText(await readAll(process.stdin));
  if (text.includes("\0")) throw new MementoError("bad-input", "Standard input is not text", "Pipe in Markdown.");
  return text;
}

/** People get `line`. JSON output has the note's id and the result's fields. */
export function reportEdit(output: Output, { redacted, commitProblem, ...result }: Edited, line: string): void {
  output.result({ id: idOf(result.path), ...result }, () => [oneLine(line)]);
  if (redacted) output.note("A secret or private text was left out of what you added.");
  if (commitProblem) output.note(commitProblem);
}
