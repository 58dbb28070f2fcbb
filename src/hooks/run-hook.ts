import { writeFileSync } from "node:fs";
import { type Context, loadContext } from "../config/context.js";
import { findFolders } from "../config/folders.js";
import { type OffReason, whyOff } from "../config/off-switches.js";
import { logActivity, problemText } from "../queue/activity-log.js";
import { field, type Payload, readPayload } from "./payload.js";

export interface HookCall {
  context: Context;
  payload: Payload;
  sessionId?: string;
  /** Where the session was launched: the payload's `cwd` follows the model's `cd`. */
  projectFolder?: string;
  /** Why Memento is switched off for this call, if it is. */
  off?: OffReason | "unattended";
}

export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
}

type Handler = (call: HookCall) => Promise<HookAnswer | undefined> | HookAnswer | undefined;

async function answer(handler: Handler): Promise<HookAnswer | undefined> {
  const payload = await readPayload();
  if (!payload) return undefined;
  const { env } = process;
  const context = await loadContext(env);
  const cwd = field(payload, "cwd");
  const isSkipped = context.settings.skip_unattended && env.CLAUDE_CODE_SESSION_ATTENDED === "0";
  const off = whyOff(context, env.CLAUDE_PROJECT_DIR || undefined, cwd) ?? (isSkipped ? "unattended" : undefined);
  if (off === "worker") return undefined;
  return handler({
    context,
    payload,
    sessionId: field(payload, "session_id"),
    projectFolder: env.CLAUDE_PROJECT_DIR || cwd,
    off,
  });
}

/** The one way through a hook: read, handle, print, and exit 0 whatever happens. */
export async function runHook(event: string, handler: Handler): Promise<never> {
  try {
    const { context, message } = (await answer(handler)) ?? {};
    if (context || message) {
      const hookSpecificOutput = context ? { hookEventName: event, additionalContext: context } : undefined;
      writeFileSync(1, `${JSON.stringify({ systemMessage: message, hookSpecificOutput })}\n`);
    }
  } catch (error) {
    logActivity(findFolders(process.env), "hook failed", { hook: event, problem: problemText(error) });
  } finally {
    process.exit(0);
  }
}
