import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installedHome, list } from "./installed-home.js";
import { load } from "./load.js";
import { FILES, growVault, PROJECT } from "./scaled-vault.js";
import { writeSession } from "./sessions.js";

const SESSIONS_A_DAY = 8;
const DAY_MS = 86_400_000;

/** The stand-in for `claude` answers at once with a summary, and a note on the session's opening sentence. */
const MODEL = String.raw`#!/bin/sh
[ "$1" = auth ] && { echo '{"loggedIn":true,"authMethod":"claude.ai"}'; exit; }
said=$(sed -n 's/^<user>\(We decided[^<]*\)<.*/\1/p' | head -1)
note="{\"title\":\"$said\",\"body\":\"$said It is enough.\",\"type\":\"decision\",\"evidence\":[\"$said\"]}"
[ -n "$said" ] || note=
echo "{\"type\":\"result\",\"total_cost_usd\":0,\"structured_output\":{\"summary\":\"Sized a queue.\",\"notes\":[$note]}}"
`;

/** Each earlier session has its line, its archive, its rows in the ledger and a commit. A third are in one project. */
async function addSessions({ env, home }, count) {
  const modules = ["config/context", "queue/ledger", "archive/store", "vault/session-lines"];
  const [{ loadContext }, { Ledger }, { writeArchive }, { formatSessionLine, dailyLogPath }] = await Promise.all(
    modules.map((name) => load(`src/${name}.ts`)),
  );
  const context = await loadContext(env);
  const ledger = new Ledger(context.folders);
  mkdirSync(join(context.vault, "fleeting"), { recursive: true });
  for (let number = count; number > 0; number--) {
    const [id, time] = [randomUUID(), Date.now() - DAY_MS - (number * DAY_MS) / SESSIONS_A_DAY];
    const project = number % 3 ? `project-${number % 40}` : PROJECT;
    const summary = `Moved the checks of module ${number} into its handler, and covered them with tests.`;
    const notes = [{ name: `note-${number}`, title: `Note ${number}` }];
    const line = formatSessionLine(
      { time: "10:00", id, branch: "main", counts: "4 exchanges", summary, notes },
      `[[${project}]]`,
    );
    appendFileSync(join(context.vault, dailyLogPath(new Date(time).toISOString().slice(0, 10))), `${line}\n`);
    const turn = { id, time, summary, passages: [{ speaker: "user", text: summary, time }] };
    writeArchive(context, { id, agent: "claude", project, folder: join(home, project) }, [turn], time);
    ledger.claim(context.vault, Array.from({ length: 30 }, randomUUID), id);
    ledger.recordCapture(context.vault, id, { session: id, time, project, asked: summary, outcome: "distilled" });
  }
  ledger.close();
}

function git({ env }, folder, args, input) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, input, encoding: "utf8" });
}

/** Makes a home in which Memento has long been used, with a repository for the next sessions to work in. */
export async function longUsedHome(root, { notes, sessions }, data) {
  const installed = installedHome(root);
  const { home, run } = installed;
  const [vault, project] = [join(home, "memento"), join(home, PROJECT)];
  mkdirSync(join(project, "src"), { recursive: true });
  for (let number = 0; number < 5000; number += 3) writeFileSync(join(project, `src/part-${number}.ts`), `${number}\n`);
  mkdirSync(dirname(join(project, FILES[0])));
  writeFileSync(join(project, FILES[0]), "0\n");
  for (const args of ["init -q -b main", "add -A", "commit -qm Start"]) git(installed, project, args.split(" "));

  growVault(vault, notes, data);
  // A note that Memento wrote records what it rests on.
  for (const path of list(join(vault, "notes")).map((name) => join(vault, "notes", name)))
    writeFileSync(path, readFileSync(path, "utf8").replace(/^files: \[(src\/.*)\]$/m, "$&\nrests-on: [file $1]"));
  rmSync(join(vault, `projects/${PROJECT}.md`));
  await addSessions(installed, sessions);
  for (const args of ["add -A", "commit -qm Grow"]) git(installed, vault, args.split(" "));
  const branch = git(installed, vault, ["symbolic-ref", "HEAD"]).trim();
  const commit = (_, at) =>
    `commit ${branch}\ncommitter Test <test@example.invalid> ${Math.floor(Date.now() / 1000)} +0000\ndata 0\n${at ? "" : `from ${branch}^0\n`}`;
  git(installed, vault, ["fast-import", "--quiet"], Array.from({ length: sessions }, commit).join(""));
  git(installed, vault, ["gc", "--quiet"]);

  mkdirSync(join(home, "bin"));
  writeFileSync(join(home, "bin/claude"), MODEL, { mode: 0o755 });
  run("config", "set", "llm_backend", "claude");
  return { home, env: installed.env, vault, project };
}

/** Queues a session of 100 KB that made a commit, and whose decision no note has yet. */
export async function queueSession({ home, env, project }, { loadContext, enqueue }) {
  const word = () =>
    randomUUID()
      .replace(/[\d-]/g, (digit) => "ghijklmnop"[digit] ?? "")
      .slice(0, 8);
  const transcript = writeSession(join(home, `.claude/projects/p/${randomUUID()}.jsonl`), 100 * 1024, {
    cwd: project,
    time: Date.now() - 600_000,
    opening: `We decided to route ${word()} and ${word()} through ${word()} ${word()}.`,
  });
  appendFileSync(join(project, "src/part-3.ts"), "1\n");
  git({ env }, project, ["commit", "-qam", "Work"]);
  enqueue(await loadContext(env), { trigger: "session-end", transcript });
}
