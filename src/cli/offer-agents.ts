import type { Adapter } from "../coding-agents/adapter.js";
import { adapterNamed, OTHER_AGENTS } from "../coding-agents/adapters.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { writeSetting } from "../config/write-setting.js";
import { MementoError } from "../core/errors.js";
import { chooseBackend } from "../llm/backend.js";
import { forAgent, otherVendor } from "../llm/vendors.js";
import { agentsFound } from "../setup/agents/plan-agents.js";
import { confirm } from "./confirm.js";

/** `--agent` may be repeated, and each may list several names. Claude Code needs no naming. */
export function agentsNamed(values: string[] = []): Adapter[] {
  const names = new Set(values.flatMap((value) => value.split(",")).map((name) => name.trim().toLowerCase()));
  for (const name of names) {
    const known = OTHER_AGENTS.map((adapter) => adapter.name).join(" or ");
    if (!adapterNamed(name))
      throw new MementoError("bad-input", `There is no agent called "${name}"`, `Name ${known}.`);
  }
  return OTHER_AGENTS.filter(({ name }) => names.has(name));
}

export interface AgentChoice {
  agents: Adapter[];
  /** The person said no to these, and is not asked again. */
  declinedAgents: string[];
  /** Without a terminal, these lines stand for the offers. */
  hints: string[];
}

/** The agents that are found on this machine are offered, besides those that the person has named. */
export async function chooseAgents(context: Context, named: Adapter[], mayAsk: boolean): Promise<AgentChoice> {
  const declinedAgents = [...(readInstallRecord(context.folders)?.declinedAgents ?? [])];
  const choice: AgentChoice = { agents: [...named], declinedAgents, hints: [] };
  for (const adapter of agentsFound(context)) {
    const { name, title } = adapter;
    if (named.includes(adapter) || declinedAgents.includes(name)) continue;
    if (!mayAsk)
      choice.hints.push(`${title} is here too. \`memento install --agent ${name}\` gives it the same memory.`);
    else if (await confirm(`${title} is here too. Capture its sessions and recall notes there?`))
      choice.agents.push(adapter);
    else declinedAgents.push(name);
  }
  return choice;
}

/** The answer is no unless the person says yes. The returned context has the setting as it is then. */
export async function askAboutVendors(context: Context, agents: Adapter[]): Promise<Context> {
  const agreed = [...context.settings.cross_vendor_agents];
  for (const adapter of agents) {
    const vendor = otherVendor(context, adapter);
    if (!vendor || agreed.includes(adapter.name)) continue;
    const { name } = chooseBackend(forAgent(context, adapter.name));
    const otherwise = name === "offline" ? "they get plainer notes, without a model" : `${name} distils them`;
    if (
      !(await confirm(`Send your ${adapter.title} sessions to ${vendor} to be distilled? If not, ${otherwise}.`, false))
    )
      continue;
    agreed.push(adapter.name);
    writeSetting(context.folders.settingsFile, "cross_vendor_agents", agreed);
  }
  return { ...context, settings: { ...context.settings, cross_vendor_agents: agreed } };
}
