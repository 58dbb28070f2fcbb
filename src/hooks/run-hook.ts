import { writeFileSync } from "node:fs";
import type { Adapter } from "../coding-agents/adapter.js";
import { type Context, loadContext } from "../config/context.js";
import { findFolders } from "../config/folders.js";
import { type OffReason, whyOff } from "../config/off-switches.js";
import { problemText } from "../core/problem-text.js";
import { logActivity } from "../queue/activity-log.js";
import { noteCheckouts, withMainCheckouts } from "../queue/session-checkouts.js";
import { field, type Payload, readPayload } from "./payload.js";

export interface HookCall {
  context: Context;
  payload: Payload;
  /** This is missing for Claude Code, whose hooks need no translation. */
  agent?: Adapter;
  sessionId?: string;
  /** The session was launched in this folder. The payload's `cwd` follows the model's `cd`. */
  projectFolder?: string;
  /** This says why Memento is switched off for the call, if it is. */
  off?: OffReason | "unattended";
}

export interface HookAnswer {
  /** The model reads this text. */
  context?: string;
  /** The user sees this text. */
  message?: string;
}

type Handler = (call: HookCall) => Promise<HookAnswer | undefined> | HookAnswer | undefined;

export function hookCall(context: Context, payload: Payload): HookCall {
  const { env } = context;
  const cwd = field(payload, "cwd");
  const isSkipped = context.settings.skip_unattended && env.CLAUDE_CODE_SESSION_ATTENDED === "0";
  // While `exclude` is unknown every folder counts as excluded, but a session must be queued for when it is known.
  const asRead = { ...context, settings: { ...context.settings, unreadable: undefined } };
  const sessionId = field(payload, "session_id");
  const places = [env.CLAUDE_PROJECT_DIR || undefined, cwd];
  const off =
    whyOff(asRead, ...withMainCheckouts(context.folders, sessionId, places)) ?? (isSkipped ? "unattended" : undefined);
  if (off !== "worker" && off !== "disabled") noteCheckouts(context.folders, sessionId, places);
  return {
    context,
    payload,
    sessionId,
    projectFolder: env.CLAUDE_PROJECT_DIR || cwd,
    off,
  };
}

/** Claude Code reads this text from a hook. It is empty when the hook has nothing to say. */
export function hookOutput(event: string, { context, message }: HookAnswer = {}): string {
  if (!context && !message) return "";
  const hookSpecificOutput = context ? { hookEventName: event, additionalContext: context } : undefined;
  return `${JSON.stringify({ systemMessage: message, hookSpecificOutput })}\n`;
}

export function logHookFailure(event: string, error: unknown): void {
  logActivity(findFolders(process.env), "hook failed", { hook: event, problem: problemText(error) });
}

/** Another agent gives its name after the hook's. One payload of its own may stand for several of Claude Code's. */
async function answer(context: Context, payload: Payload, handler: Handler, name = "claude"): Promise<HookAnswer> {
  const told =
    name === "claude"
      ? { agent: undefined, context, payloads: [payload] }
      : (await import("./other-agent.js")).translate(name, context, payload);
  const answers: (HookAnswer | undefined)[] = [];
  for (const one of told.payloads) {
    const call = { ...hookCall(told.context, one), agent: told.agent };
    if (call.off !== "worker") answers.push(await handler(call));
  }
  const joined = (part: keyof HookAnswer): string | undefined =>
    answers.flatMap((one) => one?.[part] || []).join("\n") || undefined;
  return { context: joined("context"), message: joined("message") };
}

/** A hook reads its payload, handles it, prints the answer, and exits 0 whatever happens. */
export async function runHook(event: string, handler: Handler): Promise<never> {
  try {
    const payload = await readPayload();
    const agent = process.argv[4];
    const answered = payload && (await answer(await loadContext(process.env), payload, handler, agent));
    const output = hookOutput((agent && payload && field(payload, "hook_event_name")) || event, answered);
    if (output) writeFileSync(1, output);
  } catch (error) {
    logHookFailure(event, error);
  } finally {
    process.exit(0);
  }
}
