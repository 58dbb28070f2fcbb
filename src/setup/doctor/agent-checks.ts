import { existsSync } from "node:fs";
import type { Adapter } from "../../coding-agents/adapter.js";
import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { type InstallRecord, readInstallRecord } from "../../config/install-record.js";
import { chooseBackend } from "../../llm/backend.js";
import { describePayer } from "../../llm/payer.js";
import { describeBackendFor, forAgent } from "../../llm/vendors.js";
import { AgentHooks, wantedAgentHooks } from "../agents/agent-hooks.js";
import { openServers, startsHere } from "../agents/agent-servers.js";
import { installedAgents } from "../agents/plan-agents.js";
import { eventsOf } from "../registration.js";
import type { Check, Finding } from "./finding.js";
import { reinstall } from "./installation-checks.js";

function checkFolder(context: Context, adapter: Adapter, folder: string, { recall }: InstallRecord): Finding[] {
  const short = (path: string): string => shortenPath(path, context.folders.home);
  if (!existsSync(folder))
    return [
      { level: "note", detail: `${short(folder)} is gone`, mend: `Run \`memento uninstall --agent ${adapter.name}\`.` },
    ];
  const [hooks, servers] = [new AgentHooks(adapter, folder), openServers(adapter, folder)];
  if (adapter.registration.needsStrictJson) hooks.requireStrictJson();
  const wanted = wantedAgentHooks(context.folders, adapter, recall);
  const missing = hooks.missing(wanted);
  const inactive = adapter.registration.whyInactive?.(servers.values, hooks.ours());
  const findings: Finding[] = [];
  if (missing.length > 0)
    findings.push({
      level: "problem",
      detail: `not in ${short(hooks.path)}: ${eventsOf(missing)}`,
      ...reinstall(context),
    });
  else if (inactive) findings.push({ level: "problem", ...inactive });
  else findings.push({ level: "ok", detail: `${eventsOf(wanted)} in ${short(hooks.path)}` });
  if (recall !== "off" && !startsHere(servers, context.folders))
    findings.push({ level: "note", detail: `the MCP server is not in ${short(servers.path)}`, ...reinstall(context) });
  return findings;
}

/** The check of the back end covers only the one that `llm_backend` names. */
async function checkBackendFor(context: Context, adapter: Adapter): Promise<Finding> {
  const own = forAgent(context, adapter.name);
  const { payer, mend } =
    chooseBackend(own).name === chooseBackend(context).name ? { payer: "", mend: undefined } : await describePayer(own);
  return mend
    ? { level: "problem", detail: `its sessions cannot be distilled. Paid by ${payer}`, mend }
    : { level: "ok", detail: describeBackendFor(context, adapter) };
}

export const checkAgent =
  (adapter: Adapter): Check =>
  async (context) => {
    const record = readInstallRecord(context.folders);
    const installed = installedAgents(record).filter((one) => one.adapter === adapter);
    if (!record || installed.length === 0) return [];
    const findings = installed.flatMap(({ entry }) => checkFolder(context, adapter, entry.folder, record));
    return [...findings, await checkBackendFor(context, adapter)];
  };
