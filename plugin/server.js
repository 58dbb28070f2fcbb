import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { args, isInstalled, launcher } from "./places.js";

/*
 * This MCP server has no tools. It spares the session a wait for the build, and hands over to the real one when that is
 * done. Beside the server of install.sh it stays empty, since a server that exits is shown as a failure.
 */

const HANDOVER_ID = "handover";
const send = (stream, message) => stream.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

let server;

function handOver(params) {
  server = spawn(launcher, ["mcp"], { stdio: ["pipe", "pipe", "inherit"] }).on("close", (code) => process.exit(code));
  send(server.stdin, { id: HANDOVER_ID, method: "initialize", params });
  send(server.stdin, { method: "notifications/initialized" });
  createInterface({ input: server.stdout }).on("line", (line) => {
    if (JSON.parse(line).id === HANDOVER_ID) send(process.stdout, { method: "notifications/tools/list_changed" });
    else process.stdout.write(`${line}\n`);
  });
}

function awaitProgram(params) {
  if (isInstalled()) handOver(params);
  else setTimeout(awaitProgram, 500, params).unref();
}

function answer({ method, params }) {
  if (method === "tools/list") return { result: { tools: [] } };
  if (method === "ping") return { result: {} };
  if (method !== "initialize") return { error: { code: -32601, message: "Method not found" } };
  if (args[0] === "wait") setImmediate(awaitProgram, params);
  const capabilities = { tools: { listChanged: true } };
  return {
    result: { protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "memento", version: "0" } },
  };
}

createInterface({ input: process.stdin })
  .on("line", (line) => {
    if (server) return server.stdin.write(`${line}\n`);
    const message = line.trim() ? JSON.parse(line) : {};
    if (message.method && message.id !== undefined) send(process.stdout, { id: message.id, ...answer(message) });
  })
  .on("close", () => server?.stdin.end());
