import { execa } from "execa";
import { withoutDatabaseUrl } from "../config/database-url.js";
import { serversFile } from "../llm/claude-settings.js";
import { McpServers, readServers, removeServer, SERVER_NAME } from "./mcp-servers.js";
import type { Planner } from "./plan.js";

/** This is the first version of Claude Code with hooks of type `mcp_tool`. */
const WARM_SINCE = "2.1.118";

async function whyNotWarm({ context, record }: Planner): Promise<string | undefined> {
  if (!record.claudePath) return "Claude Code was not found";
  const env = withoutDatabaseUrl(context.env);
  const options = { env, extendEnv: false, reject: false, timeout: 20_000, stdin: "ignore" } as const;
  const version = /\d+\.\d+\.\d+/.exec((await execa(record.claudePath, ["--version"], options)).stdout ?? "")?.[0];
  if (version && version.localeCompare(WARM_SINCE, "en", { numeric: true }) >= 0) return undefined;
  return `it needs Claude Code ${WARM_SINCE} or newer, and this is ${version ?? "of no known version"}`;
}

function fallBack({ record, remark }: Planner, obstacle: string | undefined): void {
  if (!obstacle) return;
  record.recall = "command";
  remark(`The warm path stays off: ${obstacle}. Recall works through command hooks.`);
}

function whyNotRegistered(servers: McpServers | undefined): string | undefined {
  if (!servers) return "cannot be read as JSON";
  if (servers.isTaken) return `already has a server called ${SERVER_NAME}`;
  return servers.isReadOnly ? "is read-only" : undefined;
}

/**
 * The plan registers the MCP server or takes it out. Where the warm path cannot work, `record` falls back to command
 * hooks.
 */
export async function planServer(planner: Planner): Promise<void> {
  const { context, record, short, step, remark } = planner;
  const file = serversFile(context);
  const servers = readServers(file);
  if (record.recall === "off") {
    if (servers?.isOurs && !servers.isReadOnly)
      step(`Remove the MCP server from ${short(file)}`, () => removeServer(file, record.serverFiles?.[file]));
    return;
  }

  const isRegistered = servers?.startsHere(context.folders) === true;
  const hindrance = isRegistered ? undefined : whyNotRegistered(servers);
  if (hindrance) remark(`${short(file)} ${hindrance}, so our MCP server is not registered.`);
  else if (!isRegistered) {
    step(`Register the MCP server in ${short(file)}`, () => {
      const current = new McpServers(file);
      current.add(context.folders);
      current.save();
      record.serverFiles = {
        ...record.serverFiles,
        [file]: [...(record.serverFiles?.[file] ?? []), ...current.created],
      };
    });
  }

  if (record.recall === "warm") fallBack(planner, hindrance ? "it needs the MCP server" : await whyNotWarm(planner));
}

/** The plugin brings the server, so the warm path needs only a Claude Code that can call it. */
export async function planPluginWarmPath(planner: Planner): Promise<void> {
  if (planner.record.recall === "warm") fallBack(planner, await whyNotWarm(planner));
}
