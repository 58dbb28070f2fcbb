import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folders of `src/`. Each imports only from those after it, so there can be no cycle between folders. */
const IMPORT_ORDER = [
  ...["cli", "mcp", "index.ts", "library", "hooks", "worker"],
  ...["setup", "auto-memory"],
  ...["sync", "forget", "inception", "backfill", "habits", "verify"],
  ...["triage", "agents", "recall", "upkeep", "notes"],
  ...["postgres", "qmd", "archive", "semantic"],
  ...["search", "llm", "queue", "checkout", "vault"],
  ...["coding-agents", "processes", "config", "core"],
];

const source = join(import.meta.dirname, "../src");
const folderOf = (path) => path.split("/")[0].replace(/\.js$/, ".ts");
const rankOf = (path) => IMPORT_ORDER.indexOf(folderOf(path));

function problemsIn(file) {
  if (rankOf(file) < 0) return [`src/${file} is in a folder that scripts/check-imports.js does not list.`];
  const imports = readFileSync(join(source, file), "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]+)"/g);
  return [...imports]
    .map(([, path]) => join(dirname(file), path))
    .filter((target) => rankOf(target) < rankOf(file))
    .map((target) => `src/${file} imports ${target}, but ${folderOf(target)} comes before ${folderOf(file)}.`);
}

const problems = readdirSync(source, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .flatMap(problemsIn);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
