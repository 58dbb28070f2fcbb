import { cut } from "../core/text.js";

/* Output is read by the shapes that test runners, compilers and linters share, and by no one tool's format. */

export const GAP = "[…]";
const MAX_LINE_CHARS = 220;
/** The lines around a fault say what was expected and where. */
const LINES_AFTER_FAULT = 3;
const LINES_BEFORE_FAULT = 2;

/** A test that passed, or was only started, may have any word in its name. */
const ONE_TEST =
  /^(?:[✓✔√] |(?:--- )?(?:PASS|SKIP)\b.|=== (?:RUN|PAUSE|CONT|NAME)\b|ok \S|\? .*no test files|# Subtest|Passed [\w.]+ \[)|(?: (?:PASSED|SKIPPED)|\.\.\. (?:ok|ignored))(?: +\[ *\d+%\])?$/;
const PROGRESS =
  /^[^\p{L}]*$|^\S+ [.sFEx]+ +\[ *\d+%\]$|\d% *[(|[]|[█▓░━⠀-⣿]|\[[=#]{3,}|^(?:go: |\[INFO\] )?(?:download(?:ing|ed)|compiling|collecting|resolving|fetching|installing|transforming)\b|^Exit code \d+$/iu;
/** A runner's own verdict that something failed. */
const FAILED =
  /(?<![\w.:=-])[1-9]\d* (?:tests? |examples? |specs? )?(?:failed|failing|failures?|errors?)\b|^(?:--- |\[ +)?FAIL(?:ED|URES?)?\b|^[#ℹ] fail [1-9]|^not ok \d|\b(?:Failed|Failures|Errors|failures|errors) ?[:=] *[1-9]|\bBUILD FAIL|\bresult: FAILED|\bSome tests failed\b/;
const PASSED =
  /\b\d+ (?:tests? )?(?:pass(?:ed|ing)?|examples|tests|runs)\b|^(?:ok|OK|PASS)\b|^[#ℹ] pass \d|\bresult: ok\b|\bBUILD SUCCESS|\b[Tt]ests passed\b|^Passed!|\bTests run: \d/;
/** A program says in these ways what went wrong. */
const FAULT =
  /(?:^|[\s:[])(?:error|fatal|panic|ERROR|FATAL|ERR!)(?:\[\w+\]| [A-Z]+\d+)?[:\]]|^(?:ERROR|npm (?:ERR!|error)|E {2,}\S|Traceback \()|\w(?:Error|Exception)(?: \[\w+\])?(?::|$)|^[\w./-]+\.\w+:\d+:\d+: (?!warning|note)\S|^\d+:\d+ +error\b|^[A-Z]{1,4}\d{3,4} \S|\bpanicked at\b|\bcommand not found\b|\bMissing script\b|^make.*\*\*\*|^nothing (?:added )?to commit\b/;
/** A program that gives up starts a line in one of these ways. Source code and most logs do not. */
const CRASH =
  /^(?:Traceback \(|(?:error|Error|ERROR|fatal|FATAL|panic)(?:\[\w+\])?(?::| \[\w+\]:| \d+ \(\w+\):) (?!.*[,;{]$)|(?:Uncaught )?[\w.]*[a-z](?:Error|Exception)(?: \[\w+\])?: (?!.*[,;{]$)|Exception in thread |thread '.*panicked at|npm (?:ERR!|error) |make.*\*\*\*|Segmentation fault|curl: \(\d+\)|[\w./-]+: (?:error|fatal): |[\w./()-]+:.* (?:command not found|Permission denied|No such file or directory)(?:$|: ))/;
const TROUBLE =
  /\b(?:errors?|fail(?:ed|ures?|s)?|cannot|can['’]t|could not|unable|not found|no such|denied|refused|rejected|invalid|unknown|missing|conflict|timed? ?out|(?:un)?expected|received|actual|assert\w*)\b|[✗✘×✕❌●]|\bexit (?:status|code) [1-9]|^[\w./-]+\.\w+:\d+: /i;
const ASIDE = /\b(?:warn(?:ing)?|deprecated)\b|^hint:|^at .*\d\)?$/i;
const COMMITTED = /^\[[^\]\n]+ [\da-f]{7,}\] /;

/** Padding and rules are dropped from each line. The text must be redacted and printable. */
function linesOf(output: string): string[] {
  return output
    .split("\n")
    .map((line) =>
      line
        .slice(0, 4 * MAX_LINE_CHARS)
        .replace(/([-=_⎯─*])\1{3,}/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    )
    .filter(Boolean);
}

const isSummary = (line: string): boolean => !ONE_TEST.test(line);

export interface Signs {
  failed: boolean;
  passed: boolean;
  /** Something printed an error, as a test that passes may also do. */
  fault: boolean;
  /** A program said that it gave up. */
  crashed: boolean;
  committed: boolean;
}

export function signsIn(output: string): Signs {
  const lines = linesOf(output);
  const summaries = lines.filter(isSummary);
  return {
    failed: summaries.some((line) => FAILED.test(line)),
    passed: lines.some((line) => PASSED.test(line)),
    fault: summaries.some((line) => FAULT.test(line)),
    crashed: summaries.some((line) => CRASH.test(line)),
    committed: lines.some((line) => COMMITTED.test(line)),
  };
}

/** One line proves that a commit was made or that tests passed. */
export function proofIn(output: string): string {
  const lines = linesOf(output);
  const commit = lines.find((line) => COMMITTED.test(line));
  if (!commit && lines.length <= 2) return cut(lines.join("\n"), MAX_LINE_CHARS);
  return cut(commit ?? lines.findLast((line) => PASSED.test(line)) ?? "", MAX_LINE_CHARS);
}

/** A line of rank 3 or more tells of a fault by itself. */
function ownRank(line: string): number {
  if (FAULT.test(line)) return 6;
  if (FAILED.test(line)) return 4;
  return ASIDE.test(line) ? 0 : TROUBLE.test(line) ? 3 : 1;
}

export const tellsOfFault = (line: string): boolean => ownRank(line) >= 3;

/** Two lines that differ only in their numbers, such as places and times, say the same. */
export const shapeOf = (line: string): string => line.replace(/\d+/g, "0");

/** The lines that say what went wrong are kept, wherever they stand, in their order and with each gap marked. */
export function faultIn(output: string, max: number): string {
  const shapes = new Set<string>();
  const lines = linesOf(output)
    .map((text, at) => ({ text: cut(text, MAX_LINE_CHARS), at }))
    .filter(({ text }) => isSummary(text) && (FAULT.test(text) || !PROGRESS.test(text)))
    .filter(({ text }) => shapes.size < shapes.add(shapeOf(text)).size)
    .map((line) => ({ ...line, rank: ownRank(line.text) }));
  const faults = new Map(lines.filter(({ rank }) => rank >= 3).map(({ at, rank }) => [at, rank]));
  for (const line of lines) {
    for (let step = -LINES_AFTER_FAULT; step <= LINES_BEFORE_FAULT; step++) {
      const near = step === 0 ? 0 : (faults.get(line.at + step) ?? 0);
      if (near > 0 && line.rank === 1) line.rank = 2;
      // "Expected: 3" matters almost as much as the error above it.
      if (near >= 4 && step < 0 && line.rank === 3) line.rank = 5;
    }
  }
  // Short output may say it in any line. Where nothing stands out, the two ends come first.
  const isAllWanted = faults.size === 0 || lines.reduce((size, { text }) => size + text.length, 0) <= max / 2;
  const end = lines.at(-1)?.at ?? 0;
  const place = (at: number): number => (faults.size > 0 ? at : Math.min(at, end - at));
  let room = max;
  const kept = lines
    .filter(({ rank }) => rank > 1 || isAllWanted)
    .sort((a, b) => b.rank - a.rank || place(a.at) - place(b.at))
    .filter(({ text }) => {
      if (text.length > room) return false;
      room -= text.length + 1;
      return true;
    })
    .sort((a, b) => a.at - b.at);
  return kept
    .map(({ text, at }, index) => (index > 0 && kept[index - 1]?.at !== at - 1 ? `${GAP} ${text}` : text))
    .join("\n");
}
