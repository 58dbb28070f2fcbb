import { existsSync } from "node:fs";
import type { Adapter } from "../../coding-agents/adapter.js";
import { adapterNamed, OTHER_AGENTS } from "../../coding-agents/adapters.js";
import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { type InstalledAgent, type InstallRecord, readInstallRecord } from "../../config/install-record.js";
import { MementoError } from "../../core/errors.js";
import { realPath } from "../../core/files.js";
import { findOnPath } from "../../llm/backend.js";
import { asSettings } from "../hooks-file.js";
import { isOurServer, SERVER_NAME } from "../mcp-servers.js";
import { noteMissingFolders } from "../owned-files.js";
import type { Plan, Planner } from "../plan.js";
import { eventsOf } from "../registration.js";
import { AgentHooks, wantedAgentHooks } from "./agent-hooks.js";
import { openServers, serverEntry, startsHere } from "./agent-servers.js";

/* Each step reads its file anew, since an agent may keep its hooks and its servers in the same one. */

type Installed = { adapter: Adapter; entry: InstalledAgent };

export const installedAgents = (record: InstallRecord | undefined): Installed[] =>
  (record?.agents ?? []).flatMap((entry) => {
    const adapter = adapterNamed(entry.name);
    return adapter ? { adapter, entry } : [];
  });

/** These agents are on this machine, and Memento is not installed in them. */
export function agentsFound({ env, folders }: Context): Adapter[] {
  const installed = installedAgents(readInstallRecord(folders)).map(({ adapter }) => adapter);
  return OTHER_AGENTS.filter(
    (adapter) =>
      !installed.includes(adapter) && (findOnPath(env, adapter.name) || existsSync(adapter.folder(env, folders.home))),
  );
}

/** The result says why the agent would not run the hooks that are registered. A file that cannot be read says nothing. */
export function whyInactive({ adapter, entry }: Installed): { mend: string } | undefined {
  try {
    const hooks = new AgentHooks(adapter, entry.folder).ours();
    return adapter.registration.whyInactive?.(openServers(adapter, entry.folder).values, hooks);
  } catch (error) {
    if (error instanceof MementoError) return undefined;
    throw error;
  }
}

const withAll = (list: string[], more: string[]): string[] => [...new Set([...list, ...more])];

function planAgentHooks(
  { context, record, short, step, remark, leaveUndone }: Planner,
  { adapter, entry }: Installed,
): void {
  const wanted = wantedAgentHooks(context.folders, adapter, record.recall);
  const registered = (): AgentHooks => {
    const hooks = new AgentHooks(adapter, entry.folder);
    if (adapter.registration.needsStrictJson) hooks.requireStrictJson();
    hooks.register(wanted, entry.createdForHooks);
    return hooks;
  };
  const { isChanged, isReadOnly, path } = registered();
  if (!isChanged) return;
  if (isReadOnly) {
    remark(`Make these Memento's hooks in ${short(path)}, or in what generates it:\n${asSettings(wanted)}`);
    leaveUndone(`${short(path)} is read-only, so the hooks are not registered. Add the ones shown.`);
    return;
  }
  noteMissingFolders(record, entry.folder);
  step(`Register hooks in ${short(path)}: ${eventsOf(wanted)}`, () => {
    const hooks = registered();
    hooks.save();
    entry.createdForHooks = withAll(entry.createdForHooks, hooks.created);
  });
  if (adapter.registration.nextStep) remark(adapter.registration.nextStep);
}

type Steps = Pick<Planner, "short" | "step" | "remark">;

const refusal = (why: string): MementoError => new MementoError("conflict", why, "Edit it by hand.");

/** A file that we cannot edit becomes a remark, and the rest of the plan goes ahead. */
function unlessRefused({ remark }: Steps, consequence: string, plan: () => void): void {
  try {
    plan();
  } catch (error) {
    if (!(error instanceof MementoError)) throw error;
    remark(`${error.message}, so ${consequence}.`);
  }
}

function planServerRemoval(steps: Steps, { adapter, entry }: Installed): void {
  unlessRefused(steps, `remove the server ${SERVER_NAME} yourself`, () => {
    const servers = openServers(adapter, entry.folder);
    if (!isOurServer(servers.server)) return;
    if (servers.isReadOnly) throw refusal(`${steps.short(servers.path)} is read-only`);
    servers.remove(entry.createdForServer);
    steps.step(`Remove the MCP server from ${steps.short(servers.path)}`, () => {
      const current = openServers(adapter, entry.folder);
      current.remove(entry.createdForServer);
      current.save({ removeIfEmpty: entry.createdForServer.includes("file") });
    });
  });
}

function planAgentServer(planner: Planner, { adapter, entry }: Installed): void {
  const { context, short, step } = planner;
  unlessRefused(planner, "our MCP server is not registered", () => {
    const servers = openServers(adapter, entry.folder);
    const file = short(servers.path);
    if (startsHere(servers, context.folders)) return;
    if (servers.server !== undefined && !isOurServer(servers.server))
      throw refusal(`${file} already has a server called ${SERVER_NAME}`);
    if (servers.isReadOnly) throw refusal(`${file} is read-only`);
    const server = serverEntry(context.folders, adapter);
    servers.set(server);
    step(`Register the MCP server in ${file}`, () => {
      const current = openServers(adapter, entry.folder);
      current.set(server);
      current.save();
      entry.createdForServer = withAll(entry.createdForServer, current.created);
    });
  });
}

/** The plan covers the agents that are `added`, and those of earlier installs that are still on this machine. */
export function planAgents(planner: Planner, added: Adapter[] = []): void {
  const { context, record, step } = planner;
  const fresh: InstalledAgent[] = [];
  const named = added.map((adapter) => {
    const folder = adapter.folder(context.env, context.folders.home);
    const known = record.agents?.find((one) => one.name === adapter.name && realPath(one.folder) === realPath(folder));
    const entry = known ?? { name: adapter.name, folder, createdForHooks: [], createdForServer: [] };
    entry.program = findOnPath(context.env, adapter.name) ?? entry.program;
    if (!known) fresh.push(entry);
    return entry;
  });
  if (fresh.length > 0) record.agents = [...(record.agents ?? []), ...fresh];
  for (const installed of installedAgents(record)) {
    const { adapter, entry } = installed;
    if (!named.includes(entry) && !existsSync(entry.folder)) continue;
    if (fresh.includes(entry)) step(`Add ${adapter.title} to the agents that Memento serves`, () => {});
    if (named.includes(entry)) planAgentHooks(planner, installed);
    // One agent's broken file must not hold up an upgrade for the others.
    else unlessRefused(planner, "its hooks are left as they are", () => planAgentHooks(planner, installed));
    if (record.recall === "off") planServerRemoval(planner, installed);
    else planAgentServer(planner, installed);
  }
}

/** The plan takes our hooks and our server out of these agents' files. */
export function planLeavingAgents({ folders }: Context, agents: Installed[]): Plan {
  const plan: Plan = { steps: [], remarks: [] };
  const steps: Steps = {
    short: (path) => shortenPath(path, folders.home),
    step: (description, run) => plan.steps.push({ description, run }),
    remark: (text) => plan.remarks.push(text),
  };
  for (const { adapter, entry } of agents) {
    planServerRemoval(steps, { adapter, entry });
    unlessRefused(steps, "remove Memento's hooks yourself", () => {
      const hooks = new AgentHooks(adapter, entry.folder);
      if (hooks.ours().length === 0) return;
      if (hooks.isReadOnly) throw refusal(`${steps.short(hooks.path)} is read-only`);
      steps.step(`Remove our hooks from ${steps.short(hooks.path)}`, () => {
        const current = new AgentHooks(adapter, entry.folder);
        current.register([], entry.createdForHooks);
        current.save({ removeIfEmpty: entry.createdForHooks.includes("file") });
      });
    });
  }
  return plan;
}
