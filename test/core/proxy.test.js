import { expect, onTestFinished, test } from "vitest";
import { say, startMessagesApi } from "../support/messages-api.js";
import { startProxy } from "../support/proxy.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

async function apiBehindProxy(options) {
  const api = await startMessagesApi(() => say(JSON.stringify({ notes: [cartDraft()] })));
  onTestFinished(api.close);
  const box = new Sandbox({ llm_backend: "anthropic-api", llm_api_base: api.url, llm_api_key: "made-up" });
  return { api, box, proxy: await startProxy(new URL(api.url).port, options) };
}

test("the worker calls the API through the proxy of the session that ended", { tags: "quick" }, async () => {
  const { api, box, proxy } = await apiBehindProxy();
  await box.endSession(cartSession(), { env: { http_proxy: proxy.url } });
  expect([proxy.seen, box.notes().length]).toEqual([[`POST ${api.url}/v1/messages`], 1]);
});

test("when the proxy refuses or its address is wrong, nothing goes around it and the job waits", async () => {
  const { api, box, proxy } = await apiBehindProxy({ login: "ann:other" });

  const refused = await box.run(["capture", box.store(cartSession())], { env: { HTTP_PROXY: proxy.url } });
  const wrong = await box.run(["work", "--retry"], { env: { HTTP_PROXY: "http://ann:hunter2@" } });

  expect(refused.stderr).toMatch(/Proxy.*407/);
  expect(wrong.stdout + wrong.stderr).toContain("HTTP_PROXY is not the address of a proxy");
  expect(wrong.stdout + wrong.stderr).not.toContain("hunter2");
  expect([api.requests, (await box.json(["status"])).queue.pending]).toEqual([[], 1]);
});

test("claude is started with the proxy's variables", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [] });
  const { url } = await startProxy(0);
  const env = { HTTPS_PROXY: url, http_proxy: url, NO_PROXY: ".example.com" };
  await box.endSession(cartSession(), { env });
  expect(calls()[0].env).toMatchObject(env);
});
