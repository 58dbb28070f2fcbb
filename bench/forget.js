import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { againstBareNode, timeProcess } from "./support/measure.js";
import { growVault } from "./support/scaled-vault.js";

const MEMENTO = join(import.meta.dirname, "../dist/memento.cjs");
const NOTES = 2000;
const RUNS = 5;

export default async function forget({ data, table }) {
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const env = { HOME: home, PATH: process.env.PATH };
  const time = (args) => timeProcess(process.execPath, [MEMENTO, ...args], { env, cwd: home });
  const rows = [];
  let next = 1;
  try {
    growVault(join(home, "memento"), NOTES, data);
    time(["reindex"]);
    for (const flag of ["--dry-run", "--yes"]) {
      const forgetNext = () => time(["forget", `notes/note-${next++}`, flag]);
      rows.push({ command: `forget NOTE ${flag}`, ...(await againstBareNode(forgetNext, RUNS)) });
    }
  } finally {
    rmSync(home, { recursive: true });
  }
  table(`Forgetting one of ${NOTES} notes, as whole processes`, rows);
}
