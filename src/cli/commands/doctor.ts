import { whyOff } from "../../config/off-switches.js";
import { plural } from "../../core/text.js";
import { type Diagnosis, runChecks } from "../../setup/doctor/run-checks.js";
import type { Invocation } from "../command.js";

const MARKS = { ok: ["green", "✓"], note: ["yellow", "!"], problem: ["red", "✗"] } as const;

export default async function doctor({ context, options, output }: Invocation<{ fix?: boolean }>): Promise<void> {
  const checks = await runChecks(context, options.fix === true);
  const problems = checks.filter(({ level }) => level === "problem");
  const show = ({ name, level, detail, mend, fixed }: Diagnosis): string =>
    `${output.style(MARKS[level][0], MARKS[level][1])} ${name.padEnd(9)} ${detail}${fixed ? " (fixed)" : ""}${mend ? `\n${" ".repeat(12)}${mend}` : ""}`;
  const fixable =
    !options.fix && problems.some((problem) => problem.fix)
      ? " `memento doctor --fix` mends what is safe to mend."
      : "";
  const off = whyOff(context);
  const verdict = off
    ? `Nothing is broken, but capture is ${off}.`
    : checks.some(({ name, level }) => level === "note" && ["sessions", "queue", "backend"].includes(name))
      ? "Nothing is broken, but see the lines marked !."
      : "All is well.";
  output.result({ ok: problems.length === 0, checks }, () => [
    ...checks.map(show),
    "",
    problems.length === 0 ? verdict : `${plural(problems.length, "problem")}.${fixable}`,
  ]);
  if (problems.length > 0) process.exitCode = 1;
}
