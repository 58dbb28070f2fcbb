import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Transcript } from "../test/support/transcript.js";
import { dist, list } from "./support/installed-home.js";
import { laidOut, readLines } from "./support/session-history.js";

/** A history of months is replayed in one day, and a model answers by hand. */
const SETTINGS =
  "daily_call_limit: 10000\ndaily_cost_limit_usd: 1000\nllm_timeout_seconds: 86400\nadd_triggers: false\n";
const PROMPT_CHARS = 600;
const HOUR_MS = 3_600_000;

function makeHome(home, out) {
  const counter = join(home, "requests");
  const program = [process.execPath, join(import.meta.dirname, "support/ask-by-file.js"), out, counter];
  const files = {
    requests: "0",
    ".config/memento-vault/memento.yml": SETTINGS,
    "bin/claude": `#!/bin/sh\nexec ${program.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")} "$@"\n`,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o755 });
  }
  const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, TZ: "UTC" };
  const run = (...args) =>
    JSON.parse(execFileSync(process.execPath, [dist("memento.cjs"), ...args, "--json"], { env, cwd: home }));
  run("install", "--yes");
  return { env, run, calls: () => Number(readFileSync(counter, "utf8")) };
}

/** Only what was typed bears on habits, so the agent's actions are left out. */
function transcriptOf({ id, turns }, cwd, shiftMs) {
  const transcript = new Transcript({ id, cwd });
  for (const { time, branch, prompt } of turns) {
    Object.assign(transcript, { time: Date.parse(time) + shiftMs, branch: branch || "main" });
    const [, command, args] = /^(\/[\w:-]+)(?:\s+([\s\S]*))?$/.exec(prompt) ?? [];
    (command ? transcript.command(command, args) : transcript.user(prompt)).assistant("Done.");
  }
  return transcript;
}

function describePrompts(sessions) {
  const shown = (prompt) => {
    const text = prompt.replace(/\s+/g, " ");
    const half = PROMPT_CHARS / 2;
    return text.length > PROMPT_CHARS ? `${text.slice(0, half)} […] ${text.slice(-half)}` : text;
  };
  return sessions
    .map(({ n, turns }) => `## Session ${n}\n\n${turns.map(({ prompt }) => `- ${shown(prompt)}\n`).join("")}`)
    .join("\n");
}

function replay(folder, home, out) {
  const [sessions, captures, triggers] = ["sessions", "vault", "triggers"].map((name) =>
    readLines(join(folder, `${name}.jsonl`)),
  );
  writeFileSync(join(out, "prompts.md"), describePrompts(sessions));
  const { env, run, calls } = makeHome(home, out);
  const [vault, project] = [join(home, "memento"), join(home, basename(folder))];
  execFileSync("git", ["init", "--quiet", project], { env });
  const shiftMs = Date.now() - HOUR_MS - Math.max(...sessions.map(({ end }) => Date.parse(end)));
  const read = (path) => readFileSync(join(vault, path), "utf8");
  const rules = new Map();
  const calledAfter = [];

  for (const session of sessions) {
    for (const [path, stored] of Object.entries(captures.find(({ after }) => after === session.n)?.files ?? {})) {
      // The data's later version of a note does not know that the note has become a rule here.
      if (rules.get(path)?.isHabit && !/^superseded-by:/m.test(stored)) continue;
      const own = triggers.find(({ note }) => note === path);
      writeFileSync(join(vault, path), laidOut(stored, shiftMs, own).text);
    }
    run("capture", transcriptOf(session, project, shiftMs).write(join(home, `${session.id}.jsonl`)));
    if (calls() > calledAfter.length) {
      calledAfter.push(session.n);
      const { habits_problem } = run("status");
      if (habits_problem) throw new Error(habits_problem);
    }
    for (const path of list(join(vault, "notes")).flatMap((name) => (name.endsWith(".md") ? `notes/${name}` : []))) {
      const text = read(path);
      if (/^always: true/m.test(text) && !rules.has(path))
        rules.set(path, { after: session.n, isHabit: /^habit:/m.test(text) });
    }
  }

  const described = (wanted) =>
    [...rules]
      .filter(([path, { isHabit }]) => isHabit === wanted && existsSync(join(vault, path)))
      .map(([path, { after }]) => `### ${path}, after session ${after}\n\n\`\`\`\`\n${read(path)}\`\`\`\`\n`);
  const result = [
    `# ${basename(folder)}\n\nCalls were made after sessions ${calledAfter.join(", ")}.\n`,
    ...[
      "## Learned as habits\n",
      ...described(true),
      "## Standing rules that came with the data\n",
      ...described(false),
    ],
  ];
  writeFileSync(join(out, "result.md"), result.join("\n"));
  return { history: basename(folder), sessions: sessions.length, calls: calls(), notes: described(true).length };
}

/**
 * Replays one history through the built product. Each request about habits is written to `--out`, and a model of your
 * choice answers it there. A run that is started again takes the answers that it finds.
 */
export default function habits({ data, table, options }) {
  const histories = list(join(data ?? "", "history"));
  if (!options.out || !histories.includes(options.history))
    return console.log(`\nhabits needs --data, --out FOLDER and --history (${histories.join(" or ") || "NAME"}).`);
  const out = resolve(options.out);
  mkdirSync(out, { recursive: true });
  rmSync(join(out, "result.md"), { force: true });
  console.log(`\nAnswer each ${out}/NN.request.md in NN.answer.json, until result.md appears.`);
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    table("Habits", [replay(join(data, "history", options.history), home, out)]);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
