import { randomUUID } from "node:crypto";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Transcript } from "../test/support/transcript.js";
import { endWorker, installedHome } from "./support/installed-home.js";
import { againstBareNode, timeProcess } from "./support/measure.js";
import { workingTurn, writeSession } from "./support/sessions.js";

const MB = 1024 * 1024;
const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The hook as Claude Code runs it, launcher and all, each time after a new turn. */
async function timeHook(root, transcript, addTurn, { isFirst = false, jobs = 0 } = {}) {
  const { home, env, state } = installedHome(root);
  const session = new Transcript();
  return againstBareNode(async (run) => {
    addTurn(session, run);
    appendFileSync(transcript, session.text);
    session.entries = [];
    const payload = { session_id: isFirst ? randomUUID() : session.id, transcript_path: transcript, cwd: session.cwd };
    const ms = timeProcess(join(home, ".local/bin/memento"), ["hook", "stop"], { env, input: JSON.stringify(payload) });
    if ((await endWorker(state)) !== jobs) throw new Error(`The hook should have left ${jobs} jobs`);
    return ms;
  }, 41);
}

async function speed(table) {
  const root = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const transcript = writeSession(join(root, "large.jsonl"), 100 * MB);
    const nearMiss = (session) => session.user("I think our build always fails from a clean clone.").assistant("Yes.");
    const statement = (session) => session.user("From now on, use pnpm instead of npm.").assistant("Noted.");
    const longTurn = (session) => {
      session.user("Read every module.");
      for (let file = 0; file < 150; file++) session.tool("Read", { file_path: "a.js" }, "const a = 1;\n".repeat(1500));
      session.assistant("Done.");
    };
    const row = async (turn, ...how) => ({ turn, ...(await timeHook(root, transcript, ...how)) });
    table("Stop, whole process, 100 MB transcript (target: 1.6)", [
      await row("ordinary", workingTurn),
      await row("ordinary, the first seen", workingTurn, { isFirst: true }),
      await row("with a cue but no statement", nearMiss),
      await row("with a statement", statement, { jobs: 1 }),
      await row("3 MB, left to the worker", longTurn, { jobs: 1 }),
    ]);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function realPrompts(data, load) {
  const { openTranscript, readTranscript } = await load("src/coding-agents/transcript/read.ts");
  const prompts = ["transcripts", "transcripts-2.1", "codex"]
    .flatMap((folder) => readdirSync(join(data, folder), { recursive: true }).map((name) => join(data, folder, name)))
    .filter((path) => path.endsWith(".jsonl"))
    .flatMap((path) => [...readTranscript(openTranscript(path)).events])
    .filter(({ kind }) => kind === "prompt");
  return [...new Set(prompts.map(({ text }) => text))];
}

export default async function snapshot({ data, load, table }) {
  const { statementIn } = await load("src/triage/snapshot-statements.ts");
  const row = (name, texts) => {
    const found = texts.flatMap((text) => statementIn(text) ?? []);
    const outright = found.filter((statement) => statement.outright.length > 0);
    return { prompts: name, count: texts.length, queued: found.length, outright: outright.length };
  };
  const labelled = readLines(join(import.meta.dirname, "data/statements.jsonl"));
  const textsOf = (durable) => labelled.filter((one) => one.durable === durable).map(({ text }) => text);
  const rows = [row("durable statements", textsOf(true)), row("look-alikes", textsOf(false))];
  if (data) rows.push(row("public transcripts", await realPrompts(data, load)));
  table("Statements found (labels by a model)", rows);
  await speed(table);
}
