import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { Machine } from "../support/machines.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { SnapshotSandbox } from "../support/snapshot.js";
import { Transcript } from "../support/transcript.js";

const WORD = "zqxwombat";
const QUOTE = `From now on always sign the ${WORD} webhooks with the shared key.`;
const DRAFT = { title: `Sign ${WORD} webhooks`, body: `\`${WORD}()\` signs them.`, evidence: [QUOTE] };
const forget = (sandbox, ...args) => sandbox.json(["forget", ...args, "--yes"]);

test.each(["note", "session", "project"])("a %s leaves what verify, sync, recall and the sweep keep", async (kind) => {
  const machine = new Machine({ sweep_idle_minutes: 0 });
  await machine.install();
  const cwd = machine.repository("shop");
  const file = `src/${WORD}.js`;
  machine.write(join(cwd, file), `export function ${WORD}() {}\n`);
  scriptClaude(machine, { notes: [{ ...DRAFT, files: [file] }] });
  const session = new Transcript({ cwd, time: Date.now() - 20_000 })
    .user(QUOTE)
    .edit(file, "b.js", "c.js")
    .assistant("Done.");
  await machine.endSession(session);
  const [{ path }] = machine.notes();
  const payload = { session_id: randomUUID(), cwd };
  await machine.hook("session-start", { ...payload, source: "startup" });
  await machine.hook("tool", { ...payload, tool_name: "Read", tool_input: { file_path: join(cwd, file) } });
  await machine.idle();
  rmSync(join(cwd, file));
  await machine.json(["verify"], { cwd });
  await machine.sync("--remote", machine.bare());
  for (const place of ["checkouts/", "recall.jsonl"]) expect(filesHolding(machine, WORD).join()).toContain(place);

  await forget(machine, ...{ note: [path], session: ["--session", session.id], project: ["--project", "shop"] }[kind]);
  expect(filesHolding(machine, WORD)).toEqual([]);

  rmSync(join(machine.state, "ledger.db"));
  machine.store(session);
  await machine.hook("stop", machine.payloadFor(session));
  await machine.hook("session-start", { session_id: randomUUID(), cwd, source: "startup" });
  await machine.idle();
  await machine.json(["work"]);
  // A session that is forgotten whole is not even logged.
  if (kind === "note") expect(machine.read(join(machine.state, "logs/capture.jsonl"))).toContain('"trigger":"sweep"');
  expect(filesHolding(machine, WORD)).toEqual([]);
});

test("a statement that waits in the queue goes with the note that quotes it", async () => {
  const box = new SnapshotSandbox();
  scriptClaude(box, { code: 1, stdout: "down" });
  const session = await box.say(QUOTE);
  expect(box.queued().join()).toContain(WORD);
  await box.json(["save", "--session", session.id], { input: JSON.stringify({ notes: [DRAFT] }) });
  await forget(box, DRAFT.title);
  expect(filesHolding(box, WORD)).toEqual([]);
});
