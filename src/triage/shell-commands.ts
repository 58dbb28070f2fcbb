import type { EventBody } from "./transcript/events.js";

type Shell = EventBody & { kind: "shell" };

/** The program must start a command, after its variables and launchers: `grep pytest` runs no test. */
const atCommandStart = (program: string): RegExp =>
  new RegExp(
    `(?:^|[;&|(\\n]) {0,4}(?:\\w{1,40}=\\S{0,200} ){0,4}(?:(?:npx|bunx|pnpm(?: exec)?|yarn|uv run|poetry run|bundle exec|python3? -m|time|timeout \\d+s?) ){0,2}(?:[\\w./-]{0,80}/)?(?:${program})(?![\\w.-])`,
  );

const TEST_RUN = atCommandStart(
  "pytest|unittest|vitest|jest|mocha|rspec|phpunit|tox|ctest|gotestsum|playwright test|node --test|cargo nextest|" +
    "(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mix|swift|make|just|mise|task|rake|rails|mvnw?|gradlew?)(?: run)? (?:tests?|verify)",
);
const COMMIT = atCommandStart("git(?: -[Cc] \\S{1,200}){0,4} commit");
const MEMENTO = /(?:^|[\s;&|(/])memento['"]? (?:save|search|recall|cat|ls|new|append|write|capture|why)\b/;
const SAVE = atCommandStart("memento save");
const LOOKING_AROUND =
  /^(?:cd \S+ && )?(?:ls|cat|head|tail|grep|rg|find|which|test|wc|sed -n|stat|diff|git (?:status|diff|log|show|grep))\b/;
const FAILURE_IN_OUTPUT =
  /\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[ \t]{0,8}(?:--- )?FAIL(?:ED)?\b|^# fail [1-9]/m;

export const isTestRun = ({ command }: Shell): boolean => TEST_RUN.test(command);
export const isCommit = ({ command }: Shell): boolean => COMMIT.test(command);
export const isLookingAround = ({ command }: Shell): boolean => LOOKING_AROUND.test(command);

/** What goes into or comes out of the vault is not news. */
export const usesMemento = ({ command }: Shell): boolean => MEMENTO.test(command);
export const savesNotes = (shell: Shell): boolean => !shell.failed && SAVE.test(shell.command);

/** A pipe into `tail` hides the exit code, so a test run's output counts too. */
export const hasFailed = (shell: Shell): boolean =>
  shell.failed || (isTestRun(shell) && FAILURE_IN_OUTPUT.test(shell.output));

/** Two tries of one thing have the same purpose, though their flags or pipes differ. */
export function purposeOf(shell: Shell): string {
  if (isTestRun(shell)) return "test";
  const words = shell.command.replace(/^cd \S+ && /, "").split(/\s+/, 12);
  return words
    .filter((word) => !/^(?:-|\w+=|\d?>|\|)/.test(word))
    .slice(0, 3)
    .join(" ");
}
