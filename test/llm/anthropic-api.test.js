import { expect, onTestFinished, test } from "vitest";
import { say, startMessagesApi } from "../support/messages-api.js";
import { Sandbox } from "../support/sandbox.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

async function withApi(reply, settings) {
  const api = await startMessagesApi(() => reply);
  onTestFinished(api.close);
  return { api, box: new Sandbox({ llm_backend: "anthropic-api", llm_api_base: `${api.url}/v1`, ...settings }) };
}

const answer = JSON.stringify({ notes: [{ title: 7 }, cartDraft()] });

test("asks for structured output through the SDK, keeps the good draft, and records the cost", {
  tags: "quick",
}, async () => {
  const { api, box } = await withApi(say(answer), { llm_api_key: "from-settings" });

  await box.endSession(cartSession(), { env: { ANTHROPIC_API_KEY: "inherited" } });

  const [{ body, headers }] = api.requests;
  expect([headers.authorization, body.model, body.output_config.format.type]).toEqual([
    "Bearer from-settings",
    "claude-sonnet-5-6",
    "json_schema",
  ]);
  expect(box.notes()).toMatchObject([{ title: cartDraft().title }]);
  expect(await box.json(["status"])).toMatchObject({
    payer: "the llm_api_key setting",
    spend: { calls: 1, usd: 0.003 },
  });
});

test.each([
  ["an error", { status: 529 }, /529/],
  ["a bad key", { status: 401 }, /Check the API key/],
  ["prose", say("Here are my thoughts."), /not answer in JSON/],
  ["a cut-off answer", { ...say(answer.slice(0, 60)), stop_reason: "max_tokens" }, /max_tokens/],
  ["silence", new Promise(() => {}), /within 3 seconds/],
])("%s keeps the job, after one request", async (_what, reply, cause) => {
  const { api, box } = await withApi(reply, { llm_timeout_seconds: 3 });
  const { code, stderr } = await box.run(["capture", box.store(cartSession())]);
  expect([code, stderr, api.requests.length, box.notes()]).toEqual([1, expect.stringMatching(cause), 1, []]);
  expect((await box.json(["status"])).queue.pending).toBe(1);
});
