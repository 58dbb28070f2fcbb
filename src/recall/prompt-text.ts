/** A prompt up to this length is searched whole. */
const WHOLE_CHARS = 1000;
const EDGE = { chars: 4000, lines: 40 };
const KEPT = { proseChars: 1200, errorLines: 5, otherChars: 240, lineChars: 200 };
const SCANNED_CHARS = 500_000;

const CONFIRMATIONS = new Set(
  `y n k yes yeah yep yup no nope nah ok okay sure fine good great nice cool perfect right correct exactly agreed approved
  thanks thank you thx ty please pls go ahead on do it that this continue proceed carry keep going next done stop wait
  retry try again lgtm looks sounds works ship let s lets and now then all both the first second one`.split(/\s+/),
);
const TROUBLE = /error|exception|fatal|panic|fail|warning|cannot|can't|denied|refused|not found|undefined|invalid/gi;
/** These skills search the vault themselves. */
const OWN_COMMAND = /^\/(?:memento:)?(?:memento|memento-defrag|inception|start-fresh|continue-work)(?:\s|$)/;

export type SkipReason = "empty" | "confirmation" | "slash-command" | "notification";

/** The result says why the prompt's own words are not searched for, if they are not. */
export function whySkipped(prompt: string): SkipReason | undefined {
  const text = prompt.trim();
  if (text === "") return "empty";
  if (/^<(?:task-notification|command-name|command-message|local-command-)/.test(text)) return "notification";
  if (/^\/[\w:-]+$/.test(text) || OWN_COMMAND.test(text)) return "slash-command";
  const words = text.length <= 60 ? text.toLowerCase().split(/[\s,.!?'’]+/) : undefined;
  return words?.every((word) => CONFIRMATIONS.has(word) || /^\d{0,2}$/.test(word)) ? "confirmation" : undefined;
}

/** A "yes" or a bare slash command names no subject, but it goes on with the session's. */
export function isForRecall(prompt: string): boolean {
  const skipped = whySkipped(prompt);
  return skipped !== "empty" && skipped !== "notification" && !OWN_COMMAND.test(prompt.trim());
}

/** Lines of a log that differ only in their numbers say the same. */
const shapeOf = (line: string): string => line.replace(/[\da-f]*\d[\da-f]*/g, "0").trim();

function isProse(line: string): boolean {
  if (/^\s*(?:at |File "|\[|\d{2,4}[-:/]\d)|^ {4}|^\t|[;{}]\s*$/.test(line)) return false;
  return line.replace(/[A-Za-z ,.'?\u0080-\uffff]+/g, "").length <= line.length / 8;
}

function errorLines(prompt: string): string[] {
  const text = prompt.slice(0, SCANNED_CHARS);
  const lines = new Map<string, string>();
  TROUBLE.lastIndex = 0;
  for (let tries = 0; tries < 200 && lines.size < 4 * KEPT.errorLines; tries++) {
    const match = TROUBLE.exec(text);
    if (!match) break;
    const start = Math.max(text.lastIndexOf("\n", match.index) + 1, match.index - KEPT.lineChars / 2);
    const line = text.slice(start, start + KEPT.lineChars).split("\n", 1)[0] ?? "";
    if (!/^\s*(?:at |File "|from \S+:\d)/.test(line)) lines.set(shapeOf(line), line);
    TROUBLE.lastIndex = Math.max(TROUBLE.lastIndex, start + line.length);
  }
  // Warnings often come first and in numbers.
  const isWarning = (line: string): number => Number(/warn/i.test(line));
  return [...lines.values()].sort((a, b) => isWarning(a) - isWarning(b)).slice(0, KEPT.errorLines);
}

/** A long prompt shrinks to the user's words at either end and the errors in between, without the stack frames. */
export function condensePrompt(prompt: string): string {
  if (prompt.length <= WHOLE_CHARS) return prompt;
  const opening = prompt.slice(0, EDGE.chars).split("\n", EDGE.lines);
  const closing = prompt.slice(-EDGE.chars).split("\n").slice(-EDGE.lines);
  const errors = errorLines(prompt);
  const seen = new Set(errors.map(shapeOf));
  const prose: string[] = [];
  const other: string[] = [];
  for (const line of [...opening, ...closing]) {
    const [shape, isWords] = [shapeOf(line), isProse(line)];
    if (shape === "" || line.includes("```") || (seen.has(shape) && !(isWords && errors.includes(line)))) continue;
    if (isWords && prose.includes(line)) continue;
    seen.add(shape);
    if (isWords) prose.push(line);
    else if (!/^\s*(?:at |File "|from \S+:\d|\[?\d{2,4}[-:/]\d)/.test(line)) other.push(line);
  }
  const words = prose.join("\n");
  const half = KEPT.proseChars / 2;
  const kept = words.length > KEPT.proseChars ? `${words.slice(0, half)}\n${words.slice(-half)}` : words;
  const pasted = [...errors.filter((line) => !kept.includes(line)), other.join("\n").slice(0, KEPT.otherChars)];
  return `${kept}\n\`\`\`\n${pasted.join("\n")}`;
}
