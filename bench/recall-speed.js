import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installedHome } from "./support/installed-home.js";
import { againstBareNode, profileNode, timeProcess } from "./support/measure.js";
import { MEMENTO } from "./support/recall-answers.js";
import { FILES, growVault, PROJECT, promptsFor, recallAtScale } from "./support/scaled-vault.js";
import { peakMegabytes, startServer, workerGone } from "./support/warm-server.js";

const SIZES = (process.env.MEMENTO_BENCH_NOTES ?? "1700,17000,50000").split(",").map(Number);
const WARM_CALLS = 61;

async function timeHooks({ home, project, prompts }) {
  const options = { env: { HOME: home }, cwd: project };
  const time = (event, payloadOf) =>
    againstBareNode(async () => {
      const session = { session_id: crypto.randomUUID(), cwd: project };
      const input = JSON.stringify({ ...session, ...payloadOf() });
      const ms = timeProcess(process.execPath, [MEMENTO, "hook", event], { ...options, input });
      await workerGone(home);
      return ms;
    });
  const inTurn = (items) => {
    let next = 0;
    return () => items[next++ % items.length];
  };
  const file = inTurn(FILES);
  const timings = {
    briefing: await time("session-start", () => ({ source: "startup" })),
    "file read": await time("tool", () => ({ tool_name: "Read", tool_input: { file_path: join(project, file()) } })),
  };
  for (const [kind, texts] of Object.entries(prompts)) {
    const prompt = inTurn(texts);
    timings[kind] = await time("prompt", () => ({ prompt: prompt() }));
  }
  return Object.fromEntries(Object.entries(timings).map(([name, { ratio }]) => [name, ratio]));
}

/** Times whole round trips to `memento mcp`, as Claude Code makes them. */
async function timeWarmPath({ home, project, prompts }) {
  const server = await startServer(home, project);
  const texts = [...prompts["short prompt"], ...prompts["long prompt"]];
  const timing = await againstBareNode((run) => server.timePrompt(texts[(run * 7) % texts.length]), WARM_CALLS);
  const peak = peakMegabytes(server.pid);
  await server.stop();
  return { ...timing, "peak MB": peak };
}

/** Times the whole registered command, in a project where 200 notes have triggers and none of them matches. */
async function timeSilentCalls(root) {
  const { home, env, run, state } = installedHome(root, { install: "--recall" });
  const project = join(home, PROJECT);
  mkdirSync(join(project, ".git"), { recursive: true });
  writeFileSync(join(project, ".git/HEAD"), "ref: refs/heads/main\n");
  for (let note = 0; note < 200; note++) {
    const triggers = `on-command: [make part${note}]\non-edit: [src/part${note}.js]\non-error: [no part${note}]`;
    writeFileSync(
      join(home, `memento/notes/${note}.md`),
      `---\nproject: ${PROJECT}\n${triggers}\n---\nPart ${note}.\n`,
    );
  }
  run("reindex");
  const [{ command }] = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0].hooks;
  const session = { session_id: crypto.randomUUID(), cwd: project };
  const time = ([tool_name, tool_input]) => {
    const input = JSON.stringify({ ...session, tool_name, tool_input });
    return timeProcess("/bin/sh", ["-c", command], { env, cwd: project, input });
  };
  const write = (lines) => [
    "Write",
    { file_path: join(project, "src/a.js"), content: 'say("hello");\n'.repeat(lines) },
  ];
  const calls = {
    command: ["Bash", { command: "npm test | tail" }],
    edit: write(50),
    "write of 140 kB": write(10_000),
  };
  // The first call asks Node, which writes the watch list.
  time(calls.command);
  await workerGone(home);
  const rows = [];
  for (const [call, payload] of Object.entries(calls))
    rows.push({ call, ...(await againstBareNode(() => time(payload))) });
  if (readFileSync(join(state, "logs/recall.jsonl"), "utf8").trim().split("\n").length > 2)
    throw new Error("A call with nothing to say started Node.");
  return rows;
}

export default async function recallSpeed({ data, table }) {
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const bench = { home, project: join(home, PROJECT), prompts: promptsFor(data) };
  const [indexing, hooks, warm, quality] = [[], [], [], []];
  try {
    table("A tool call with nothing to say. Target: a ratio of 0.4", await timeSilentCalls(home));
    mkdirSync(bench.project);
    for (const notes of SIZES) {
      growVault(join(home, "memento"), notes, data);
      const { ms, megabytes } = profileNode([MEMENTO, "reindex"], { env: { HOME: home } });
      const folder = join(home, ".cache/memento/index");
      const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
      indexing.push({
        notes,
        seconds: (ms / 1000).toFixed(1),
        "ms a note": (ms / notes).toFixed(2),
        "peak MB": megabytes,
        "file MB": Math.round(bytes / 2 ** 20),
      });
      hooks.push({ notes, ...(await timeHooks(bench)) });
      warm.push({ notes, ...(await timeWarmPath(bench)) });
      if (data) quality.push({ notes, ...recallAtScale(home, data) });
    }
    const log = readFileSync(join(home, ".local/state/memento/logs/recall.jsonl"), "utf8");
    if (log.includes('"no-index"') || !log.includes('"match"'))
      throw new Error("The hooks did not do their real work.");
  } finally {
    rmSync(home, { recursive: true, maxRetries: 5 });
  }
  table("Indexing. Target: linear, and under 400 MB at 50,000", indexing);
  table("Command hooks, in times `node -e 0`. Target: 2.2", hooks);
  table("Warm prompt recall. Targets at 17,000: a ratio of 0.25, 120 MB", warm);
  if (data) table("The recall set on these vaults", quality);
}
