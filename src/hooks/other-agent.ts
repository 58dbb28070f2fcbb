import { adapterNamed } from "../coding-agents/adapters.js";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import type { Payload } from "./payload.js";
import type { HookCall } from "./run-hook.js";

/* This is a bundle of its own, which Claude Code's hooks never load. */

/** The result says in Claude Code's terms what another agent has told a hook. */
export function translate(
  name: string,
  context: Context,
  payload: Payload,
): Pick<HookCall, "agent" | "context"> & { payloads: Payload[] } {
  const agent = adapterNamed(name);
  if (!agent) throw new MementoError("bad-input", `There is no agent called ${name}`, "Run `memento install`.");
  // The agent may run inside a session of Claude Code, whose variables say nothing of this one.
  const env = {
    ...context.env,
    CLAUDE_PROJECT_DIR: undefined,
    CLAUDE_ENV_FILE: undefined,
    CLAUDE_CODE_SESSION_ATTENDED: agent.payload.isUnattended?.(payload) ? "0" : undefined,
    // The registered command and the launcher both `exec`, so the agent is this process's parent.
    CLAUDE_PID: String(process.ppid),
  };
  return { agent, context: { ...context, env }, payloads: agent.payload.translate(payload) };
}
