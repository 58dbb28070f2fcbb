import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startProxy } from "../support/proxy.js";
import { CART, CART_PROMPT, RecallSandbox } from "../support/recall.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

// @module-tag slow

async function hub(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const ownFiles = (box) => filesUnder(box.root).filter((path) => !path.includes(".cache/memento/settings"));

test.each([
  ["the connection drops", (request) => request.destroy(), /could not be downloaded.*Check the network/],
  ["the hub fails", (_, response) => response.writeHead(503).end(), /it answered 503/],
  ["the hub has no such model", (_, response) => response.writeHead(404).end(), /has no tokenizer\.json/],
  [
    "a download is cut short",
    (_, response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
    /could not be downloaded/,
  ],
  ["npm cannot get the runtime", (_, response) => response.end("{}"), /npm could not install.*ENOTFOUND/],
])("when %s, semantic on says so in a line and changes nothing", async (_what, answer, message) => {
  const box = new Sandbox();
  box.write(join(box.bin, "npm"), '#!/bin/sh\necho "npm error code ENOTFOUND" >&2\nexit 1\n', { mode: 0o755 });
  const before = ownFiles(box);

  const { code, stdout, stderr } = await box.run(["semantic", "on"], { env: { HF_ENDPOINT: await hub(answer) } });

  expect([code, stdout, stderr.trimEnd().split("\n").at(-1)]).toEqual([1, "", expect.stringMatching(message)]);
  expect(ownFiles(box)).toEqual(before);
});

test.each([
  ["Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"],
  ["ann/embedder", "main"],
])("%s comes through the proxy at revision %s, and npm gets the proxy too", async (model, revision) => {
  const box = new Sandbox({ semantic_model: model });
  box.write(join(box.bin, "npm"), '#!/bin/sh\necho "via $HTTP_PROXY" >&2\nexit 1\n', { mode: 0o755 });
  const address = await hub((_, response) => response.end("{}"));
  const proxy = await startProxy(new URL(address).port);

  const { stderr } = await box.run(["semantic", "on"], { env: { HF_ENDPOINT: address, HTTP_PROXY: proxy.url } });

  const files = ["tokenizer.json", "onnx/model_quantized.onnx", "tokenizer_config.json"];
  expect(proxy.seen).toEqual(files.map((file) => `GET ${address}/${model}/resolve/${revision}/${file}`));
  expect(stderr).toContain(`via ${proxy.url}`);
});

test("install --yes names semantic search, and declines it", async () => {
  const box = new Sandbox();
  expect((await box.run(["install", "--yes"])).stdout).toContain("`memento semantic on`");
  expect(filesUnder(box.home).filter((path) => /\/(?:runtime|models)\//.test(path))).toEqual([]);
});

test("with the setting on and no model, words answer, and the command says why", { tags: "quick" }, async () => {
  const box = new RecallSandbox({ semantic_search: true });
  box.note("cart", CART);
  expect(await box.run(["recall", CART_PROMPT])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(CART.title),
    stderr: expect.stringContaining("model is missing"),
  });
  expect((await box.run(["semantic", "maybe"])).code).toBe(1);
});
