import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { againstBareNode, timeProcess } from "./support/measure.js";
import { growVault } from "./support/scaled-vault.js";

const MEMENTO = join(import.meta.dirname, "../dist/memento.cjs");
const NOTES = 1700;
const CALLS = [
  ["ls"],
  ["ls", "--json"],
  ["ls", "--type", "discovery", "--since", "90d", "--limit", "20"],
  ["search", "rename a column in postgres"],
  ["search", "rename a column in postgres", "--project", "shop-api", "--json"],
  ["cat", "notes/note-850"],
  ["cat", "note-850", "--json"],
];

export default async function notesCli({ data, table }) {
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const time = (args) => timeProcess(process.execPath, [MEMENTO, ...args], { env: { HOME: home }, cwd: home });
  const rows = [];
  try {
    growVault(join(home, "memento"), NOTES, data);
    time(["reindex"]);
    for (const args of CALLS) rows.push({ command: args.join(" "), ...(await againstBareNode(() => time(args))) });
  } finally {
    rmSync(home, { recursive: true });
  }
  table(`Reading ${NOTES} indexed notes, as whole processes. Target: a ratio of 4`, rows);
}
