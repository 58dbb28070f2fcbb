import type { AgentName } from "../coding-agents/adapter.js";
import { ADAPTERS } from "../coding-agents/adapters.js";
import { AGENT_VARIABLES, type Context } from "../config/context.js";
import type { ArchivedSession } from "./turns.js";

/**
 * What an agent is told goes to its vendor, so it reads another agent's conversations only by agreement. Install asks
 * only about the back end's vendor. Naming `claude` too, which install never does, agrees to every vendor.
 */
export function isOpenToCaller({ env, settings }: Context, { agent = "claude" }: Partial<ArchivedSession>): boolean {
  const agreed = settings.cross_vendor_agents;
  const distiller: AgentName = settings.llm_backend === "codex" ? "codex" : "claude";
  // An agent that another one started reports back to it, so each of them counts.
  return Object.values(ADAPTERS)
    .filter(({ name }) => name !== agent && env[AGENT_VARIABLES[name]])
    .every(({ name }) => agreed.includes(agent) && (name === distiller || agreed.includes("claude")));
}
