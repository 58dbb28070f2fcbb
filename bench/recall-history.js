import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HookRunner } from "./support/hook-runner.js";
import { installedHome } from "./support/installed-home.js";
import { replaySession } from "./support/replay-session.js";
import { labelledSessions, laidOut, readLines } from "./support/session-history.js";

const MODEL_TRIGGERS = join(import.meta.dirname, "data/history-triggers.jsonl");
/** A note counts as given when this much of its title is, since a long title may be cut. */
const TITLE_START = 60;

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const share = (part, whole) => `${(part / whole).toFixed(2)} (${part} of ${whole})`;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** `model` is what a model answered to the product's prompt, and `data` is what comes with the history. */
function triggersFor(folder, source) {
  if (source === "none") return new Map();
  const file = { model: MODEL_TRIGGERS, data: join(folder, "triggers.jsonl") }[source] ?? source;
  return new Map(readLines(file).map((triggers) => [triggers.note, triggers]));
}

/** Makes the vault hold the session's notes, each as old as it was then. Gives their titles by path. */
function layOutVault({ home, run }, session, triggers) {
  const notes = join(home, "memento/notes");
  for (const name of readdirSync(notes)) rmSync(join(notes, name));
  const shiftMs = Date.now() - Date.parse(session.start);
  const titles = Object.entries(session.files).map(([path, stored]) => {
    const { title, text } = laidOut(stored, shiftMs, triggers.get(path));
    writeFileSync(join(home, "memento", path), text);
    return [path, letters(title.slice(0, TITLE_START))];
  });
  run("reindex");
  return titles;
}

function score(session, given, titles) {
  const notes = given.flatMap(({ turn, cause, text }) => {
    const shown = letters(text);
    return titles.filter(([, title]) => shown.includes(title)).map(([note]) => ({ turn, cause, note }));
  });
  const row = ({ turn, note }) => ({ session: session.n, turn, note: note.slice("notes/".length, -".md".length) });
  return {
    needs: session.needs.map((need) => ({
      ...row(need),
      why: need.why,
      isMet: notes.some(({ note, turn }) => note === need.note && turn <= need.turn),
    })),
    later: notes
      .filter(({ turn }) => turn >= 0)
      .map((entry) => ({ ...row(entry), cause: entry.cause, isOnTopic: session.onTopic.has(entry.note) })),
    chars: given.reduce((sum, { text }) => sum + text.length, 0),
  };
}

async function replayHistory(folder, name, root, options) {
  const install = options.warm ? "--warm" : "--recall";
  const machine = installedHome(root, { program: options.program, install, settings: "tool_context_cooldown: 0\n" });
  const project = join(machine.home, name);
  mkdirSync(project);
  execFileSync("git", ["init", "--quiet"], { cwd: project, env: machine.env });
  const triggers = triggersFor(folder, options.triggers ?? "model");
  const hooks = new HookRunner(machine, project);
  const results = [];
  for (const session of labelledSessions(folder)) {
    const titles = layOutVault(machine, session, triggers);
    results.push(score(session, await replaySession(hooks, session, { project, scratch: root }), titles));
  }
  await hooks.close();
  return results;
}

function summary(history, results) {
  const [needs, later] = ["needs", "later"].map((key) => results.flatMap((result) => result[key]));
  return {
    history,
    "in time": share(needs.filter(({ isMet }) => isMet).length, needs.length),
    "on topic": share(later.filter(({ isOnTopic }) => isOnTopic).length, later.length),
    characters: median(results.map(({ chars }) => chars)),
  };
}

function byCause(results) {
  const later = results.flatMap((result) => result.later);
  return [...new Set(later.map(({ cause }) => cause))].map((cause) => {
    const notes = later.filter((note) => note.cause === cause);
    return { "given with": cause, "on topic": share(notes.filter(({ isOnTopic }) => isOnTopic).length, notes.length) };
  });
}

export default async function recallHistory({ data, table, options }) {
  if (!data) return console.log("\nrecall-history needs --data.");
  const root = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const histories = new Map();
  try {
    for (const name of options.history ? [options.history] : readdirSync(join(data, "history")))
      histories.set(name, await replayHistory(join(data, "history", name), name, root, options));
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }

  for (const [name, results] of options.list ? histories : []) {
    const failed = (key, field) =>
      results.flatMap((result) => result[key]).flatMap(({ [field]: isGood, ...row }) => (isGood ? [] : row));
    table(`${name}: needs that were missed`, failed("needs", "isMet"));
    table(`${name}: notes that were off topic`, failed("later", "isOnTopic"));
  }
  const all = [...histories.values()].flat();
  table(`Recall on real histories, with triggers: ${options.triggers ?? "model"}`, [
    ...[...histories].map(([name, results]) => summary(name, results)),
    summary("all", all),
  ]);
  table("Notes given after the briefing", byCause(all));
}
