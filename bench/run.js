import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { load } from "./support/load.js";

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const { values, positionals } = parseArgs({
  options: {
    data: text,
    history: text,
    triggers: text,
    program: text,
    out: text,
    dir: text,
    sessions: text,
    warm: flag,
    list: flag,
    once: flag,
  },
  allowPositionals: true,
});
const data = values.data ?? process.env.MEMENTO_TEST_DATA;
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".js") && file !== "run.js")
  .map((file) => file.slice(0, -3));

const unknown = positionals.find((name) => !all.includes(name));
if (unknown || (data && !existsSync(data))) {
  console.error(
    unknown ? `No benchmark is called ${unknown}. Choose from: ${all.join(", ")}` : `${data} does not exist.`,
  );
  process.exit(1);
}

function table(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? "")))];
  const widths = columns.map((_, index) => Math.max(...cells.map((line) => line[index].length)));
  const lines = cells.map((line) => line.map((cell, index) => cell.padEnd(widths[index])).join("  "));
  console.log(`\n${title}\n${lines.map((line) => `  ${line.trimEnd()}`).join("\n")}`);
}

await import("../scripts/build.js");
console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores (${cpus()[0].model})`,
);
for (const name of positionals.length > 0 ? positionals : all) {
  const { default: benchmark } = await import(`./${name}.js`);
  await benchmark({ data, load, table, options: values });
}
