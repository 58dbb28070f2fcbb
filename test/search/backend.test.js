import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { relayTo, SHARING, Teammate } from "../support/postgres-team.js";
import { CART, CART_PROMPT, RecallSandbox } from "../support/recall.js";
import { filesUnder, REPOSITORY } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";
import { backendContract } from "./backend-contract.js";

// @module-tag slow

describe("the local back end", { tags: "quick" }, () =>
  backendContract(async (settings) => {
    const box = new RecallSandbox(settings);
    return { writer: box, reader: box, publish() {} };
  }),
);

/** It accepts connections, and never answers. */
const silentServer = async () =>
  Object.assign(await relayTo("postgres://carol:hunter2pw@127.0.0.1:1/secretdb"), { hangs: true });

test.each(["auto", "qmd", "embedded", "grep"])(
  "memento-vault's search_backend: %s is the local index",
  async (value) => {
    const server = await silentServer();
    const box = new Teammate(server.url, { ...SHARING, search_backend: value });
    box.note("cart", CART);
    expect(await box.search("cents")).toEqual(["notes/cart"]);
    expect(server.connections).toBe(0);
  },
);

test("a missing URL, a malformed one and a silent server each cost one line, which quotes nothing of the URL", async () => {
  const box = new Teammate("", { ...SHARING, postgres_timeout_seconds: 1 });
  box.note("cart", CART);
  const problems = [
    ["", "MEMENTO_POSTGRES_URL is not set"],
    ["carol:hunter2pw@secretdb", "is not a PostgreSQL URL"],
    ["postgres://carol:hunter2pw@127.0.0.1:port/secretdb", "is not a PostgreSQL URL"],
    [(await silentServer()).url, "did not answer in time"],
  ];
  for (const [url, problem] of problems) {
    const { code, stdout, stderr } = await box.run(["search", "cents"], { env: { MEMENTO_POSTGRES_URL: url } });
    expect([code, stdout]).toEqual([0, expect.stringContaining(CART.title)]);
    expect(stderr).toMatch(new RegExp(`^Only the local index was searched\\. .*${problem}.*\n$`));
    expect(stderr).not.toMatch(/carol|hunter2|secretdb|127\.0/);
  }
});

test("the URL reaches no model, log or file", async () => {
  const box = new Teammate((await silentServer()).url, { ...SHARING, postgres_timeout_seconds: 1 });
  const calls = scriptClaude(box, { notes: [cartDraft()] });

  expect((await box.capture(cartSession())).notes).toHaveLength(1);

  expect(calls()).toHaveLength(1);
  expect(box.read(join(box.state, "logs/capture.jsonl"))).toContain("updating PostgreSQL failed");
  const files = filesUnder(box.home).map((path) => box.read(join(box.home, path)));
  expect(JSON.stringify([calls(), files])).not.toMatch(/hunter2|secretdb/);
});

test("the URL does not reach the Claude Code whose version `install` asks for", async () => {
  const box = new Teammate((await silentServer()).url, { search_backend: "local" });
  const seen = join(box.root, "seen");
  const program = `#!/bin/sh\necho "$1 $MEMENTO_POSTGRES_URL" >> '${seen}'\necho 2.1.358\n`;
  box.write(join(box.bin, "claude"), program, { mode: 0o755 });

  await box.install("--warm");

  expect(box.read(seen)).toContain("--version");
  expect(box.read(seen)).not.toContain("hunter2");
});

test("command hooks answer from the local index, and neither they nor `ls` carry the driver", async () => {
  const server = await silentServer();
  const box = new Teammate(server.url, SHARING);
  box.note("cart", CART);
  await box.json(["ls"]);

  expect(await box.onPrompt(CART_PROMPT)).toContain(CART.title);

  expect(server.connections).toBe(0);
  const hasDriver = (name) => readFileSync(join(REPOSITORY, "dist", name), "utf8").includes("SCRAM-SHA-256");
  const bundles = readdirSync(join(REPOSITORY, "dist")).filter((name) =>
    /^(?:hook-.*|quick|postgres-finder)\.cjs$/.test(name),
  );
  expect(bundles.filter(hasDriver)).toEqual(["postgres-finder.cjs"]);
});
