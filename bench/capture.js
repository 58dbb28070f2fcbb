import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dist, endWorker, installedHome, list } from "./support/installed-home.js";
import { againstBareNode, profileNode, timeProcess } from "./support/measure.js";
import { talkingTurn, workingTurn, writeSession } from "./support/sessions.js";

const MB = 1024 * 1024;

/** The hook as Claude Code runs it, launcher and all. */
async function timeHook(root, transcript) {
  const { home, env, state } = installedHome(root);
  const timing = await againstBareNode(async () => {
    const input = JSON.stringify({ session_id: randomUUID(), transcript_path: transcript });
    const ms = timeProcess(join(home, ".local/bin/memento"), ["hook", "session-end"], { env, input });
    if ((await endWorker(state)) !== 1) throw new Error("The hook left no job");
    return ms;
  }, 31);
  const logs = list(join(home, "memento/fleeting")).map((name) =>
    readFileSync(join(home, "memento/fleeting", name), "utf8"),
  );
  return { ...timing, "lines written by the hook": logs.join("").match(/^- /gm)?.length ?? 0 };
}

async function profileWorker(root, transcript, load) {
  const { home, env, run } = installedHome(root);
  const [{ loadContext }, { enqueue }, { WORKER_NODE_FLAGS }] = await Promise.all(
    ["src/config/context.ts", "src/queue/jobs.ts", "src/queue/worker-process.ts"].map(load),
  );
  enqueue(await loadContext(env), { trigger: "session-end", transcript });
  const vault = join(home, "memento");
  const { ms, megabytes } = profileNode([...WORKER_NODE_FLAGS, dist("worker.mjs"), vault, vault], { env });
  if (run("status").last_captures[0]?.outcome !== "distilled") throw new Error("The worker did not finish");
  return { seconds: (ms / 1000).toFixed(1), "peak MB": megabytes };
}

function profileImport(root, sessions) {
  const { home, env } = installedHome(root);
  for (let number = 0; number < sessions; number++) {
    writeSession(join(home, `.claude/projects/p${number % 10}/${randomUUID()}.jsonl`), 100 * 1024, {
      cwd: `/srv/project-${number % 10}`,
      time: Date.now() - 3_600_000 * (1 + (number % 600)),
      opening: `We decided to give service s${number} a queue of ${number} slots.`,
    });
  }
  const { ms, megabytes, stdout } = profileNode([dist("memento.cjs"), "import", "--json"], { env });
  const { imported, notes } = JSON.parse(stdout);
  return {
    sessions: imported,
    notes,
    seconds: (ms / 1000).toFixed(1),
    "ms a session": (ms / sessions).toFixed(1),
    "peak MB": megabytes,
  };
}

export default async function capture({ load, table }) {
  const root = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const session = (name, bytes, addTurn) => writeSession(join(root, `${name}.jsonl`), bytes, { addTurn });
    const [small, large, talk] = [
      session("small", MB, workingTurn),
      session("large", 100 * MB, workingTurn),
      session("talk", 100 * MB, talkingTurn),
    ];
    table("SessionEnd, whole process", [
      { transcript: "1 MB", ...(await timeHook(root, small)), target: 2.5 },
      { transcript: "100 MB", ...(await timeHook(root, large)), target: 3 },
    ]);
    table("The worker, offline (target: under 200 MB)", [
      { transcript: "100 MB of work", ...(await profileWorker(root, large, load)) },
      { transcript: "100 MB of talk", ...(await profileWorker(root, talk, load)) },
    ]);
    table("Import, offline, 100 KB a session (target: linear, under 300 MB)", [
      profileImport(root, 250),
      profileImport(root, 1000),
    ]);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
