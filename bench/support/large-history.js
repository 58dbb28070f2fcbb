import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { MEMENTO } from "./replay-history.js";

export const LARGE = { files: 5000, commits: 3500, notes: 300, broken: 20 };
const COMMITS_AFTER = 500;

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const pathOf = (file) => `src/m${file % 50}/part${file}.js`;
const source = (file, revision, first = 0) =>
  range(first, 20)
    .map((step) => `export function step${step}Of${file}(x) {\n  return x * ${step === 3 ? revision : step};\n}\n`)
    .join("");

/** Makes a repository of the size `LARGE` and saves its notes. Later commits break some, and rename ten files. */
export function growLarge({ root, env }) {
  const git = (args, input) => execFileSync("git", args, { cwd: root, env, input });
  const commit = (commits, parent = "") => {
    const stream = commits.map((files, at) => {
      const changes = files.map(([path, text]) =>
        text ? `M 644 inline ${path}\ndata ${text.length}\n${text}\n` : `D ${path}\n`,
      );
      const committer = `Test <test@example.invalid> ${Math.floor(Date.now() / 1000)} +0000`;
      return `commit refs/heads/main\ncommitter ${committer}\ndata 0\n${at === 0 ? parent : ""}${changes.join("")}`;
    });
    git(["fast-import", "--quiet"], stream.join(""));
    git(["reset", "--hard", "--quiet"]);
  };
  const untouched = LARGE.broken + 10;
  const edits = (from, to) =>
    range(from, to).map((revision) => {
      const file = untouched + ((revision * 7919) % (LARGE.files - untouched));
      return [[pathOf(file), source(file, revision)]];
    });

  mkdirSync(root);
  git(["init", "--initial-branch=main"]);
  const before = LARGE.commits - COMMITS_AFTER;
  commit([range(0, LARGE.files).map((file) => [pathOf(file), source(file, 0)]), ...edits(1, before)]);
  const notes = range(0, LARGE.notes).map((file) => ({
    title: `Step ${file}`,
    body: `\`step0Of${file}()\` is slow.`,
    files: [pathOf(file)],
  }));
  execFileSync(process.execPath, [MEMENTO, "save"], { cwd: root, env, input: JSON.stringify({ notes }) });
  const broken = range(0, LARGE.broken).map((file) => [pathOf(file), file % 4 ? source(file, 0, 1) : undefined]);
  const renamed = range(LARGE.broken, untouched).flatMap((file) => [
    [pathOf(file)],
    [`lib/part${file}.js`, source(file, 0)],
  ]);
  commit([[...broken, ...renamed], ...edits(before + 1, LARGE.commits)], "from refs/heads/main^0\n");
  return pathOf(untouched);
}
