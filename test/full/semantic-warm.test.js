import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/mcp-client.js";
import { embeddedSandbox, PETS, PETS_PROMPT } from "../support/meaning.js";
import { say } from "../support/messages-api.js";
import { useRealClaude } from "../support/real-claude.js";
import { CART, CART_PROMPT, RecallSandbox } from "../support/recall.js";
import { isAlive, until } from "../support/sandbox.js";
import { modelProcesses, turnSemanticOn } from "../support/semantic.js";

async function serve() {
  const box = await embeddedSandbox({ semantic_deadline_ms: 90_000 });
  const { client } = await connect(box, box.project);
  const { transport } = client;
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  const prompt = (text, session = randomUUID()) =>
    call("memento_hook", { prompt: text, session_id: session, cwd: box.project });
  return { box, call, prompt, models: () => modelProcesses(transport.pid), server: transport.pid };
}

test("the warm path and the search tool find by meaning, once a session, and follow new notes", async () => {
  const { box, call, prompt, models } = await serve();
  await until(() => models().length === 1, "the models to load unasked");
  const { additionalContext } = JSON.parse(await prompt(PETS_PROMPT, box.session)).hookSpecificOutput;
  expect(additionalContext).toBe((await box.recall(PETS_PROMPT)).text);
  expect(await prompt(PETS_PROMPT, box.session)).toBe("");
  expect(box.audit().map(({ reason }) => reason)).toEqual(["match", "seen"]);

  box.note("flights", { title: "Book flights through the travel desk", body: "They have the airline discount." });
  expect(JSON.parse(await call("memento_search", { query: "plane tickets" }))[0].path).toBe("notes/flights.md");
});

test("past the deadline the lexical answer is given", async () => {
  const { box, prompt, models } = await serve();
  await prompt(PETS_PROMPT);
  const [child] = models();
  process.kill(child, "SIGSTOP");
  try {
    box.configure({ semantic_deadline_ms: 50 });
    expect(await prompt(CART_PROMPT)).toContain(CART.title);
    expect(await prompt(PETS_PROMPT)).toBe("");
  } finally {
    process.kill(child, "SIGCONT");
  }
  box.configure({ semantic_deadline_ms: 90_000 });
  expect(await prompt(PETS_PROMPT)).toContain(PETS.title);
});

test("the server outlives a crash of the models, and starts them again", async () => {
  const { box, prompt, models } = await serve();
  await prompt(PETS_PROMPT);
  process.kill(models()[0], "SIGKILL");
  expect(await prompt(CART_PROMPT)).toContain(CART.title);
  expect(await prompt(PETS_PROMPT)).toContain(PETS.title);
  expect(box.read(join(box.state, "logs/capture.jsonl"))).toContain("ended with SIGKILL");
});

test("the models are dropped when idle, when switched off, and with the server", async () => {
  const { box, prompt, models, server } = await serve();
  box.configure({ semantic_idle_minutes: 0.002 });
  expect(await prompt(PETS_PROMPT)).toContain(PETS.title);
  await until(() => models().length === 0);

  box.configure({ semantic_idle_minutes: 20 });
  expect(await prompt(PETS_PROMPT)).toContain(PETS.title);
  box.configure({ semantic_search: false });
  expect(await prompt(PETS_PROMPT)).toBe("");
  await until(() => models().length === 0);

  box.configure({ semantic_search: true });
  await prompt(PETS_PROMPT);
  const [child] = models();
  expect(isAlive(child)).toBe(true);
  process.kill(server, "SIGKILL");
  await until(() => !isAlive(child));
});

test("in the real Claude Code, a prompt that shares no word with a note brings it to the model", async () => {
  const box = new RecallSandbox({ session_briefing: false, semantic_deadline_ms: 9000 });
  const claude = await useRealClaude(box, () => say("I see."));
  await box.install();
  box.note("pets", PETS);
  await turnSemanticOn(box);

  expect(await claude.session(PETS_PROMPT, { cwd: box.project })).toMatchObject({ code: 0, stderr: "" });

  expect(JSON.stringify(claude.requests[0].body.messages)).toContain(`- ${PETS.title}`);
});
