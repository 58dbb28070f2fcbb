import type { EventBody } from "../coding-agents/transcript/events.js";
import { printable } from "../core/text.js";
import { commandsIn } from "../recall/actions/shell-commands.js";
import { signsIn } from "./command-output.js";

type Shell = EventBody & { kind: "shell" };

/** The program must start a command, after its variables and launchers: `grep pytest` runs no test. */
const atCommandStart = (program: string): RegExp =>
  new RegExp(
    `(?:^|[;&|(\\n]) {0,4}(?:\\w{1,40}=\\S{0,200} ){0,4}(?:(?:npx|bunx|pnpm(?: exec)?|yarn|uv run|poetry run|bundle exec|python3? -m|time|timeout \\d+s?) ){0,2}(?:[\\w./-]{0,80}/)?(?:${program})(?![\\w.-])`,
  );

const TEST_RUN = atCommandStart(
  "pytest|unittest|vitest|jest|mocha|rspec|phpunit|tox|ctest|gotestsum|playwright test|node --test|cargo nextest|bats|pest|" +
    "(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mix|swift|make|just|mise|task|rake|rails|mvnw?|gradlew?|sbt|bazel|flutter|dart|zig build|stack|cabal|lein|composer)(?: run)? (?:tests?|verify)",
);
const COMMIT = atCommandStart("git(?: -[Cc] \\S{1,200}){0,4} commit");
const MEMENTO = /(?:^|[\s;&|(/])memento['"]? (?:save|search|recall|cat|ls|new|append|write|capture|why)\b/;
const SAVE = atCommandStart("memento save");
const CHECK = atCommandStart(
  String.raw`make|tsc|mypy|pyright|eslint|ruff|rubocop|[\w-]{1,20}(?: run)? (?:build|compile|install|lint|check|typecheck|vet|clippy|push)`,
);
const LOOKING_AROUND =
  /^(?:cd|pwd|echo|printf|true|sleep|ls|tree|cat|nl|head|tail|grep|rg|find|which|test|wc|sort|uniq|cut|tr|jq|awk|sed -n|stat|diff|for|done|fi|git (?:status|diff|log|show|grep|blame|ls-files|rev-parse|rev-list|merge-base|branch(?= -[arv]| --show|$)))(?: |$)/;
/** A step that sets a variable or changes to a subfolder is not matched, since the rest may depend on it. */
const FIRST_IN_LIST = /^(?!\w+=|cd [^/~]|for |if )(?:[^'"&;\n]|>&|'[^']*'|"[^"]*"){1,2000}(?:&&|;|\n)\s*(?=\S)/;
/** The errors in a log are those of an earlier run. */
const SHOWS_LOG = / (?:--log(?:-failed)?|logs?)(?= |$)|\bjournalctl\b/;
/** The exit code is that of the last command in a pipeline or list. */
const HIDES_EXIT_CODE = /[|;\n]/;

export const isTestRun = ({ command }: Shell): boolean => TEST_RUN.test(command);
export const isCommit = ({ command }: Shell): boolean => COMMIT.test(command);

function onlyLooks(words: string[]): boolean {
  const bare = words.join(" ").replace(/^(?:(?:do|then|else|if) )?(?:\w+=\S*(?: |$))*/, "");
  return bare === "" || LOOKING_AROUND.test(bare.replace(/^git -C \S+/, "git"));
}

/** Every command of the line only reads: `ls && make` does more. */
export const isLookingAround = ({ command }: Shell): boolean => commandsIn(command).every(onlyLooks);

/** A list starts at its first command that does something, since its end is what gets cut. */
export function withoutPreamble(command: string): string {
  let rest = command;
  for (let match = FIRST_IN_LIST.exec(rest); match; match = FIRST_IN_LIST.exec(rest)) {
    const [first = ""] = match;
    if (!commandsIn(first).every(onlyLooks) && !/^git (?:-C \S+ )?add /.test(first)) break;
    rest = rest.slice(first.length);
  }
  return rest;
}

/** What goes into or comes out of the vault is not news. */
export const usesMemento = ({ command }: Shell): boolean => MEMENTO.test(command);
export const savesNotes = (shell: Shell): boolean => !shell.failed && SAVE.test(shell.command);

/**
 * A pipe into `tail` hides the exit code, so the output counts too: any fault in that of a test run, a check or a
 * commit, and a crash in that of another program. The result is "unknown" when neither tells how tests went.
 */
export function resultOf(shell: Shell): "passed" | "failed" | "unknown" {
  if (shell.failed) return "failed";
  const isTest = isTestRun(shell);
  const isHidden = HIDES_EXIT_CODE.test(shell.command);
  if (!isTest && !isHidden) return "passed";
  const isCheck = isTest || isCommit(shell) || CHECK.test(shell.command);
  if (!isCheck && (isLookingAround(shell) || SHOWS_LOG.test(shell.command))) return "passed";
  const { failed, passed, fault, crashed, committed } = signsIn(printable(shell.output));
  if (!isCheck) return crashed ? "failed" : "passed";
  // A commit's output repeats its message, which may speak of failures.
  if (committed && !isTest) return "passed";
  if (failed || (isHidden && fault && !passed)) return "failed";
  return isTest && isHidden && !passed ? "unknown" : "passed";
}

export const hasCommitted = (shell: Shell): boolean =>
  isCommit(shell) && (resultOf(shell) !== "failed" || signsIn(printable(shell.output)).committed);

/** Two tries of one thing have the same purpose, though their flags or pipes differ. */
export function purposeOf(shell: Shell): string {
  if (isTestRun(shell)) return "test";
  const words = shell.command.replace(/^cd \S+ && /, "").split(/\s+/, 12);
  return words
    .filter((word) => !/^(?:-|\w+=|\d?>|\|)/.test(word))
    .slice(0, 3)
    .join(" ");
}
