import { randomUUID } from "node:crypto";
import { connect as connectTo, createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { connect } from "./mcp-client.js";
import { RecallSandbox } from "./recall.js";

/** Long enough that only a server that is down, or made to hang, is given up on. */
export const PATIENT = { search_backend: "postgres", postgres_timeout_seconds: 90, postgres_deadline_ms: 90_000 };
export const SHARING = { postgres_share: [{ path: "~/memento", name: "team" }] };
export const READING = { postgres_vaults: [{ name: "team", recall: true }] };

/** Someone's machine, with a vault of its own unless `vaultId` says that it is a clone. */
export class Teammate extends RecallSandbox {
  constructor(url, settings, vaultId = randomUUID()) {
    super({ ...PATIENT, ...settings });
    this.env.MEMENTO_POSTGRES_URL = url;
    this.write(".memento.json", JSON.stringify({ format: 1, id: vaultId }));
  }

  /** A fall back to the local index says so on stderr, and must not pass for the server's answer. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.run([...args, "--json"], options);
    if (/^(?:search|recall|cat)$/.test(args[0])) expect(stderr).toBe("");
    if (code !== 0) throw new Error(`memento ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  commit(date) {
    this.git(["init"]);
    this.git(["add", "."]);
    this.env.GIT_COMMITTER_DATE = date;
    this.git(["commit", "-m", "Change notes"]);
  }

  async diagnoses() {
    const printed = JSON.parse((await this.run(["doctor", "--json"])).stdout);
    return printed.checks.filter(({ name }) => name === "postgres").map(({ level, detail }) => `${level}: ${detail}`);
  }

  /** Starts the MCP server. `prompt` gives what the warm path injects in a new session. */
  async serve() {
    const { client, call } = await connect(this, this.project);
    const prompt = async (text) => {
      const input = { prompt: text, session_id: randomUUID(), cwd: this.project };
      const [{ text: output }] = (await client.callTool({ name: "memento_hook", arguments: input })).content;
      return output && JSON.parse(output).hookSpecificOutput.additionalContext;
    };
    return { call, prompt, pid: client.transport.pid };
  }
}

/** A port on loopback that keeps what it is sent, and passes it on to `url` until it `hangs`, or is sent `hangsAt`. */
export async function relayTo(url) {
  const target = new URL(url);
  const relay = { connections: 0, sent: "", hangs: false, hangsAt: undefined };
  const sockets = [];
  const server = createServer((near) => {
    relay.connections++;
    relay.onConnection?.();
    sockets.push(near.on("error", () => {}));
    if (relay.hangs) return;
    near.on("data", (bytes) => {
      relay.sent += bytes.toString("latin1");
      if (relay.hangsAt && relay.sent.includes(relay.hangsAt)) relay.hangs = true;
    });
    const far = connectTo(Number(target.port), target.hostname).on("error", () => {});
    sockets.push(far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      from.on("data", (bytes) => relay.hangs || to.write(bytes)).on("close", () => to.destroy());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return Object.assign(relay, { url: url.replace(`:${target.port}/`, `:${server.address().port}/`) });
}
