import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dist } from "./support/installed-home.js";
import { median } from "./support/measure.js";

const transcriptsIn = (data) =>
  ["transcripts", "codex"].flatMap((folder) =>
    readdirSync(join(data, folder), { recursive: true })
      .filter((path) => /^[^/]+\/[^/]+\.jsonl$/.test(path))
      .map((path) => join(data, folder, path)),
  );

/** The size is that of the conversation as a model is sent it, tags included, over all of a session's parts. */
function digestOf(program, transcript, home) {
  const args = [program, "capture", transcript, "--show-prompt", "--force", "--json"];
  const env = { HOME: home, PATH: "/usr/bin:/bin" };
  const { substantial, prompts } = JSON.parse(execFileSync(process.execPath, args, { env, stdio: "pipe" }));
  const texts = prompts.map(({ prompt }) => /<conversation>\n(.*)\n<\/conversation>/s.exec(prompt)[1]);
  return { substantial, size: texts.join("").length };
}

const total = (sizes) => sizes.reduce((sum, size) => sum + size, 0);

function compare(sessions, pairs) {
  const [before, now] = ["before", "now"].map((side) => pairs.map((pair) => pair[side].size));
  return {
    sessions: `${pairs.length} ${sessions}`,
    "median before": median(before),
    "median now": median(now),
    ratio: (median(now) / median(before)).toFixed(2),
    "median of ratios": median(now.map((size, at) => size / before[at])).toFixed(2),
    "ratio of totals": (total(now) / total(before)).toFixed(2),
  };
}

export default function digest({ data, table, options }) {
  if (!data || !options.program) {
    console.log("\ndigest: skipped. It needs --data, and --program with another release's dist/memento.cjs.");
    return;
  }
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const pairs = transcriptsIn(data)
      .map((path) => ({
        before: digestOf(options.program, path, home),
        now: digestOf(dist("memento.cjs"), path, home),
      }))
      .filter(({ before }) => before.size > 0);
    table("Characters in a digest, against another release (target: a ratio of 0.7 to 0.2.0)", [
      compare("in all", pairs),
      compare(
        "substantial",
        pairs.filter(({ before }) => before.substantial),
      ),
    ]);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
