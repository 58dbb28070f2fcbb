import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { judgedFigures } from "./support/distil-verdicts.js";
import { heldOutSessions } from "./support/held-out-sessions.js";
import { dist, list } from "./support/installed-home.js";
import { readLines } from "./support/session-history.js";

/*
 * One model answers the product's requests through files in --dir, and another judges the notes that result.
 * docs/benchmarks.md has the method and the files' formats.
 */

const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Each session has a home of its own, so its result is the same in whatever subset it is answered. */
function throwawayHome(scratch, program, stem) {
  const home = mkdtempSync(join(scratch, "home-"));
  const [bin, log] = [join(home, "bin"), join(home, "calls.jsonl")];
  mkdirSync(bin);
  symlinkSync(spawnSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).stdout.trim(), join(bin, "git"));
  const model = [process.execPath, join(import.meta.dirname, "support/file-model.cjs"), stem, log];
  writeFileSync(join(bin, "claude"), `#!/bin/sh\nexec ${model.map(shellWord).join(" ")} "$@"\n`, { mode: 0o755 });
  const capture = (...args) => {
    const options = { env: { HOME: home, PATH: bin, TZ: "UTC" }, cwd: home, encoding: "utf8" };
    const { stdout, stderr } = spawnSync(process.execPath, [program, "capture", ...args, "--json"], options);
    if (!stdout) throw new Error(`capture ${args.join(" ")} failed: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { vault: join(home, "memento"), capture, calls: () => (existsSync(log) ? readLines(log) : []) };
}

function writeResult(stem, vault, { dropped }, calls) {
  const filesIn = (folder) =>
    list(join(vault, folder))
      .filter((name) => name.endsWith(".md"))
      .map((name) => ({ name: name.slice(0, -3), text: readFileSync(join(vault, folder, name), "utf8") }));
  const isOpenWork = ({ text }) => /^type: open-work$/m.test(text);
  const stored = filesIn("notes");
  const notes = stored.filter((note) => !isOpenWork(note));
  const lines = filesIn("fleeting").flatMap(({ text }) => text.match(/^- .*/gm) ?? []);
  const isStored = (title) =>
    notes.some(({ text }) => text.includes(JSON.stringify(title).slice(1, -1)) || text.includes(title));
  const unstored = calls
    .flatMap(({ answerFile }) => JSON.parse(readFileSync(answerFile, "utf8")).notes)
    .flatMap((draft) => (isStored(String(draft?.title)) ? [] : `- Not stored: ${draft?.title}`));
  const reasons = Object.entries(dropped).map(([reason, count]) => `- ${count} dropped as: ${reason}`);
  const sections = [
    `# The session's line\n\n${lines.join("\n") || "None."}`,
    ...notes.map(({ name, text }) => `# Note: ${name}\n\n${text.trim()}`),
    ...stored.filter(isOpenWork).map(({ text }) => `# Open work, which is not judged\n\n${text.trim()}`),
    `# Dropped drafts, which are not judged\n\n${[...reasons, ...unstored].join("\n") || "None."}`,
  ];
  writeFileSync(`${stem}.result.md`, `${sections.join("\n\n")}\n`);
  writeFileSync(`${stem}.result.json`, JSON.stringify({ notes: notes.map(({ name }) => name), dropped }));
}

function holdsAnswer(file) {
  try {
    return Array.isArray(JSON.parse(readFileSync(file, "utf8")).notes);
  } catch {
    return false;
  }
}

/** The session is captured from its start with the answers so far. The result is the answer file that it still needs. */
function advance(scratch, program, stem) {
  const home = throwawayHome(scratch, program, stem);
  const report = home.capture(`${stem}.transcript.jsonl`, "--force");
  const calls = home.calls();
  const needed = calls.find(({ answerFile, isAnswered }) => !isAnswered || !holdsAnswer(answerFile));
  if (needed) return needed.answerFile;
  if (report.problem || calls.length === 0) throw new Error(`${stem}: ${report.problem ?? report.skipped}`);
  if (calls.some(({ isChanged }) => isChanged)) console.log(`${basename(stem)} was answered for an earlier request.`);
  writeResult(stem, home.vault, report, calls);
  return undefined;
}

/** A subset reads like `1-6,9`. */
function inSubset(sessions, subset = `1-${sessions.length}`) {
  const ranges = subset.split(",").map((range) => /^(\d+)(?:-(\d+))?$/.exec(range));
  if (ranges.some((range) => !range || range[1] < 1 || Number(range[2] ?? range[1]) > sessions.length))
    throw new Error(`--sessions takes numbers from 1 to ${sessions.length}, such as 1-6,9`);
  return sessions.filter((_, at) => ranges.some(([, from, to = from]) => at + 1 >= from && at + 1 <= to));
}

export default async function distilQuality({ data, table, options }) {
  if (!data || !options.dir) return console.log("\ndistil-quality needs --data, and --dir for a model's answers.");
  const [dir, program] = [resolve(options.dir), resolve(options.program ?? dist("memento.cjs"))];
  const scratch = mkdtempSync(join(tmpdir(), "memento-bench-"));
  mkdirSync(dir, { recursive: true });
  try {
    const { capture } = throwawayHome(scratch, program, join(scratch, "unused"));
    const all = heldOutSessions(resolve(data), dir, scratch, (file) => capture(file, "--dry-run").skipped === null);
    const stems = inSubset(all, options.sessions).map(({ number }) => join(dir, number));
    // What a judge has seen stays as it was.
    const unjudged = stems.filter((stem) => !existsSync(`${stem}.verdicts.json`));
    const waiting = new Map(unjudged.map((stem) => [stem, undefined]));
    while (waiting.size > 0) {
      for (const [stem, awaited] of waiting) {
        if (awaited && !holdsAnswer(awaited)) continue;
        const needed = advance(scratch, program, stem);
        console.log(needed ? `Waiting for JSON with a list of notes in ${needed}` : `Wrote ${stem}.result.md`);
        if (needed) waiting.set(stem, needed);
        else waiting.delete(stem);
      }
      if (options.once) break;
      await sleep(1000);
    }
    const { sessions, rows } = judgedFigures(stems);
    if (sessions > 0) table(`Distilling, model-labelled: ${sessions} of ${stems.length} sessions judged`, rows);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
