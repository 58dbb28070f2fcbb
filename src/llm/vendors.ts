import { join } from "node:path";
import type { Adapter, AgentName } from "../coding-agents/adapter.js";
import { adapterNamed, OTHER_AGENTS } from "../coding-agents/adapters.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { readText } from "../core/files.js";
import type { Route } from "../queue/route-marks.js";
import { chooseBackend, withBackend } from "./backend.js";
import { connectionIn } from "./codex-connection.js";

const VENDORS = { claude: "Anthropic", "anthropic-api": "Anthropic", codex: "OpenAI" };

/** The result names who would get the agent's sessions by `llm_backend`. It is undefined unless that needs agreement. */
export function otherVendor(context: Context, { vendor }: Adapter): string | undefined {
  const { name } = chooseBackend(context);
  if (name === "anthropic-api" && context.settings.llm_api_base) return "the server in llm_api_base";
  return name === "offline" || VENDORS[name] === vendor ? undefined : VENDORS[name];
}

/**
 * The returned context has the back end for a session of `agent`. Unless the user has agreed to another vendor, that is
 * the agent's own, or else the offline one. Claude Code's sessions follow `llm_backend`, which leaves Anthropic only if
 * the user sets it so.
 */
export function forAgent(context: Context, agent: AgentName = "claude"): Context {
  const { llm_backend: wanted, cross_vendor_agents: agreed } = context.settings;
  if (agent === "claude" || wanted === "offline") return context;
  // A later release may have queued a session of an agent that this one does not know.
  const backend = adapterNamed(agent)?.backend;
  if (wanted === backend || (agreed.includes(agent) && chooseBackend(context).name !== "offline")) return context;
  const own = withBackend(context, backend ?? "offline");
  const chosen = chooseBackend(own);
  // A program that the settings name is waited for.
  return ("path" in chosen && chosen.path) || context.settings.codex_path ? own : withBackend(context, "offline");
}

/** A Codex session may have chosen another provider than its settings name, such as a local model with `--oss`. */
function isProviderKnown({ folders }: Context, { codex, modelProvider }: Route): boolean {
  if (!modelProvider) return true;
  const config = readText(join(codex.login ?? join(folders.home, ".codex"), "config.toml")) ?? "";
  return modelProvider === (connectionIn(config).values.get("model_provider") ?? "openai");
}

/** This is `forAgent` for one session. Without agreement, one that had another provider than the usual stays offline. */
export function forSession(base: Context, route: Route): Context {
  const context = forAgent(base, route.agent);
  if (context.settings.llm_backend !== "codex") return context;
  const isAgreed = context === base && base.settings.cross_vendor_agents.some((name) => name === route.agent);
  return isAgreed || isProviderKnown(context, route) ? context : withBackend(context, "offline");
}

/** These agents are installed, and a model of their own vendor distils their sessions in place of `llm_backend`. */
export function agentsWithOwnBackend(context: Context): Adapter[] {
  const installed = new Set((readInstallRecord(context.folders)?.agents ?? []).map(({ name }) => name));
  return OTHER_AGENTS.filter(({ name }) => {
    if (!installed.has(name)) return false;
    return !["offline", chooseBackend(context).name].includes(chooseBackend(forAgent(context, name)).name);
  });
}

export const hasAnyModel = (context: Context): boolean =>
  chooseBackend(context).name !== "offline" || agentsWithOwnBackend(context).length > 0;

/** The reason for `llm_backend`'s choice is followed by the exceptions to it. */
export function describeBackends(context: Context): string {
  const own = agentsWithOwnBackend(context).map(({ backend, title }) => `${backend} for sessions of ${title}`);
  return [chooseBackend(context).why, ...own].join("; ");
}

/** The sentence says what distils the agent's sessions, and how to change that. */
export function describeBackendFor(context: Context, adapter: Adapter): string {
  const { name } = chooseBackend(forAgent(context, adapter.name));
  const how = name === "offline" ? "get notes without a model" : `are distilled by ${name}`;
  const vendor = name !== chooseBackend(context).name && otherVendor(context, adapter);
  const agreed = [...context.settings.cross_vendor_agents, adapter.name].join(", ");
  const change = vendor ? ` \`memento config set cross_vendor_agents "[${agreed}]"\` sends them to ${vendor}.` : "";
  const lacksModel = chooseBackend(context).name === "offline" && context.settings.llm_backend === "auto";
  const offer = name === "offline" && lacksModel ? " For better ones, set llm_backend and cross_vendor_agents." : "";
  return `Sessions of ${adapter.title} ${how}.${change}${offer}`;
}
