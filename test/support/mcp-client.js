import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { MEMENTO } from "./sandbox.js";

/** The SDK's own client, on the built server. `call` gives a tool's JSON, or `{ error }`. */
export async function connect(box, cwd = box.home, name = "test") {
  const client = new Client({ name, version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MEMENTO, "mcp"], env: box.env, cwd }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name: `memento_${name}`, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
  return { client, call };
}
