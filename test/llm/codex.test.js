import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import * as z from "zod";
import { connectionIn } from "../../src/llm/codex-connection.js";
import { strictSchema, withoutPlaceholders } from "../../src/llm/strict-schema.js";
import { filesUnder, isAlive, Sandbox, until } from "../support/sandbox.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const saying = (text) => ({ type: "item.completed", item: { type: "agent_message", text } });
const COMPLETED = { type: "turn.completed", usage: { input_tokens: 10_000, output_tokens: 1000 } };
const ONE_NOTE = [saying(JSON.stringify({ notes: [cartDraft()] })), COMPLETED];

/** The body of the stand-in program. Without `events`, it hangs with a child. */
function standIn(log, events) {
  const fs = require("node:fs");
  const args = process.argv.slice(2);
  if (args[0] === "debug") return console.log('{"models": [{"slug": "a"}]}');
  const child = events ? {} : require("node:child_process").spawn("node", ["-e", "setTimeout(() => {}, 60000)"]);
  const call = { args, prompt: fs.readFileSync(0, "utf8"), env: process.env, pids: [process.pid, child.pid] };
  fs.appendFileSync(log, `${JSON.stringify(call)}\n`);
  for (const event of events ?? []) console.log(JSON.stringify(event));
}

function scriptCodex(box, events) {
  const log = join(box.root, "codex-calls.jsonl");
  const program = `#!${process.execPath}\n(${standIn})(${JSON.stringify(log)}, ${JSON.stringify(events)});\n`;
  box.write(join(box.bin, "codex"), program, { mode: 0o755 });
  return () =>
    (existsSync(log) ? box.read(log) : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}

const logIn = (box) => box.write(join(box.home, ".codex/auth.json"), "{}");

test("codex distils on its own login and model, under the daily cap", { tags: "quick" }, async () => {
  const box = new Sandbox({ llm_backend: "codex", daily_cost_limit_usd: 0.1 });
  const calls = scriptCodex(box, ONE_NOTE);
  logIn(box);
  Object.assign(box.env, { CODEX_API_KEY: "of-a-project", CODEX_THREAD_ID: "theirs" });

  await box.endSession(cartSession());
  await box.endSession(cartSession());

  expect([box.notes().length, calls().length]).toEqual([1, 1]);
  const [{ args, prompt, env }] = calls();
  expect(args.join(" ")).not.toMatch(/--model|sonnet|cart/);
  expect(prompt).toContain("The cart total is off by a cent");
  expect([env.CODEX_API_KEY, env.CODEX_THREAD_ID, env.MEMENTO_WORKER]).toEqual([undefined, undefined, "1"]);
  expect(await box.json(["status"])).toMatchObject({
    backend: "codex",
    payer: "codex's own login",
    spend: { calls: 1, usd: 0.15 },
    queue: { pending: 1, failed: 0 },
  });
});

test.each([
  ["answers in prose", [saying("Nothing to note."), COMPLETED], /not answer in JSON: Nothing/],
  ["is cut off", ONE_NOTE.slice(0, 1), /no result/],
  ["is out of quota", [{ type: "turn.failed", error: { message: "You've hit your usage limit" } }], /usage limit/],
  ["ran a command", [{ type: "item.completed", item: { type: "command_execution" } }, ...ONE_NOTE], /use a tool/],
])("a codex that %s leaves no note, and a job that waits", async (_what, events, cause) => {
  const box = new Sandbox({ llm_backend: "codex" });
  scriptCodex(box, events);

  await box.endSession(cartSession());

  expect(box.notes()).toEqual([]);
  expect((await box.json(["status"])).failures).toMatchObject([{ cause: expect.stringMatching(cause), attempts: 1 }]);
});

test("a time-out ends codex and its children", async () => {
  const box = new Sandbox({ llm_backend: "codex", llm_timeout_seconds: 4 });
  const calls = scriptCodex(box);

  const { stdout, stderr } = await box.run(["capture", box.store(cartSession())]);

  expect(stdout + stderr).toContain("codex did not answer within 4 seconds");
  await until(() => !calls()[0].pids.some(isAlive));
});

test("the next worker clears away what a killed one left of its call", async () => {
  const box = new Sandbox({ llm_backend: "codex" });
  const calls = scriptCodex(box);
  await box.hook("session-end", box.payloadFor(cartSession()));
  await until(() => calls().length > 0);
  process.kill(box.workerPid(), "SIGKILL");
  await box.idle();
  expect(filesUnder(join(box.state, "codex"))).not.toEqual([]);

  scriptCodex(box, ONE_NOTE);
  await box.json(["work", "--retry"]);

  expect([box.notes().length, filesUnder(join(box.state, "codex"))]).toEqual([1, []]);
  await until(() => !calls()[0].pids.some(isAlive));
});

test("doctor says what a codex for inception lacks, and who pays once it has it", async () => {
  const box = new Sandbox({ llm_backend: "offline", inception_backend: "codex", codex_path: "~/../bin/codex" });
  const finding = async (env) => {
    const { checks } = JSON.parse((await box.run(["doctor", "--json"], { env })).stdout);
    return checks.find(({ detail }) => detail.startsWith("for inception"));
  };

  expect(await finding()).toMatchObject({ level: "problem", mend: expect.stringContaining("Install the Codex CLI") });
  scriptCodex(box, ONE_NOTE);
  expect(await finding()).toMatchObject({ level: "problem", mend: expect.stringContaining("codex login") });
  expect((await finding({ OPENAI_API_KEY: "dummy" })).detail).toContain("paid by the inherited OPENAI_API_KEY");
});

test("a strict schema requires every field, and its nulls are taken back out", { tags: "quick" }, () => {
  const item = z.object({ name: z.string().min(1), kind: z.enum(["a"]).optional(), size: z.number().nullable() });
  const schema = z.object({ items: z.array(item), best: item.nullable(), more: z.boolean().default(false) });
  const answer = { name: "x", kind: null, size: null };

  const { properties } = strictSchema(schema);

  expect(properties.items.items).toMatchObject({
    required: ["name", "kind", "size"],
    additionalProperties: false,
    properties: { kind: { anyOf: [{ enum: ["a"] }, { type: "null" }] } },
  });
  expect(JSON.stringify(strictSchema(schema))).not.toMatch(/\$schema|minLength|default/);
  expect(withoutPlaceholders({ items: [answer], best: answer, more: true }, schema)).toStrictEqual({
    items: [{ name: "x", size: null }],
    best: { name: "x", size: null },
    more: true,
  });
});

test("only the connection carries over from config.toml, whatever its strings and comments hold", {
  tags: "quick",
}, () => {
  const piece = fc.constantFrom("[", "]", "{", "#", "'", "a", "\n", '\nmodel = "x"\n', "\n[model_providers.x]\n");
  const value = fc
    .array(piece)
    .map((pieces) => pieces.join(""))
    .chain((text) =>
      fc.constantFrom(
        JSON.stringify(text),
        `"""${text} """`,
        `'''${text.replaceAll("'", "")}'''`,
        `[\n  ${JSON.stringify(text)}, # it's ]\n  ["b"]\n]`,
      ),
    );
  fc.assert(
    fc.property(value, fc.constantFrom("\n", "\r\n"), (text, lineEnd) => {
      const kept = ['model = "ours" # [why', '[model_providers."our gateway"]', `args = ${text}`];
      const lines = [
        `notify = ${text}`,
        kept[0],
        "[mcp_servers.a]",
        `model = ${text}`,
        kept[1],
        kept[2],
        "[tui]",
        "a = 1",
      ];

      const { toml, values } = connectionIn(lines.join(lineEnd));
      expect(parse(toml)).toEqual(parse(kept.join("\n")));
      expect(values).toEqual(new Map([["model", "ours"]]));
    }),
  );
});

test("numbers in config.toml keep their types, and a broken file is refused without being quoted", {
  tags: "quick",
}, () => {
  const provider = "[model_providers.a]\nretries = 4\nfactor = 2.0";
  expect(connectionIn(provider).toml).toBe(provider);
  expect(() => connectionIn('model = "a"\ntoken = sk-secret')).toThrow(
    /^Codex's config.toml is not valid TOML \(line 2\)$/,
  );
});
