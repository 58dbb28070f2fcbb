import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { installPart } from "./outside-parts.js";

const CODEX_VERSION = "0.177.3";

export const answering = (answer) => ({
  item: { type: "message", role: "assistant", content: [{ type: "output_text", text: JSON.stringify(answer) }] },
});

function streamOf({ item, usage = { input_tokens: 2000, output_tokens: 100, total_tokens: 2100 } }) {
  const events = [
    { type: "response.created", response: { id: "response" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "response", usage } },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/**
 * Puts the real Codex CLI on the sandbox's PATH, beside a Responses API on loopback. `script(body)` answers with
 * `{ item }`, `{ json }` or an error `{ status }`. The server is also the proxy for every other host, and refuses them.
 */
export async function useRealCodex(sandbox, script) {
  const program = join(installPart("@openai/codex", CODEX_VERSION), "bin/codex.js");
  const [requests, otherHosts] = [[], []];
  const server = createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    // 426 makes Codex go on without a WebSocket.
    if (request.method !== "POST") return response.writeHead(request.headers.upgrade ? 426 : 404).end();
    // With a ChatGPT login the body is zstd, which Node 20 cannot read.
    const body = request.headers["content-encoding"] ? {} : JSON.parse(bytes);
    requests.push({ url: request.url, headers: request.headers, body });
    const reply = await script(body);
    if (reply.json) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply.json));
    else if (reply.status) response.writeHead(reply.status).end('{"error":{"message":"Scripted failure"}}');
    else response.writeHead(200, { "content-type": "text/event-stream" }).end(streamOf(reply));
  });
  server.on("connect", (request, socket) => {
    otherHosts.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const home = join(sandbox.home, ".codex");
  symlinkSync(program, join(sandbox.bin, "codex"));
  Object.assign(sandbox.env, { CODEX_HOME: home, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" });
  return { url, home, requests, otherHosts };
}

/** Does what a person's yes does in Codex's dialog: it records the hash that Codex itself gives for each hook. */
export async function trustHooks(sandbox, home) {
  const options = { env: sandbox.env, cwd: sandbox.home, stdio: ["pipe", "pipe", "ignore"] };
  const server = spawn(join(sandbox.bin, "codex"), ["app-server"], options);
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [sandbox.home] } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  createInterface({ input: server.stdout }).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    if (id !== 2) return;
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(
        join(home, "config.toml"),
        `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
      );
    server.stdin.end();
  });
  await once(server, "exit");
}
