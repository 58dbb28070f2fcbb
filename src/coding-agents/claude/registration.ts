import type { Registration } from "../adapter.js";

/** Without a time-out, Claude Code ends a SessionEnd hook after 1.5 seconds. */
const timeout = 10;

export const registration: Registration = {
  hooksFile: "settings.json",
  hooks: [
    { event: "SessionStart", hook: "session-start", timeout },
    { event: "Stop", hook: "stop", timeout },
    { event: "PreCompact", hook: "pre-compact", timeout },
    { event: "SessionEnd", hook: "session-end", timeout },
    { event: "UserPromptSubmit", hook: "prompt", timeout, isForRecall: true },
    {
      event: "PreToolUse",
      hook: "tool",
      matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
      timeout,
      isForRecall: true,
    },
    { event: "PostToolUseFailure", hook: "failure", timeout, isForRecall: true },
    { event: "SubagentStart", hook: "subagent-start", timeout, isForRecall: true },
  ],
  settingsFile: "settings.json",
};
