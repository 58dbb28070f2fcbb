import { isObject } from "../../core/files.js";
import type { Registration } from "../adapter.js";

/** Gemini CLI counts in milliseconds. */
const timeout = 10_000;
/** Gemini CLI shows a hook's name beside what it says, or else its whole command. */
const name = "memento";

export const registration: Registration = {
  hooksFile: "settings.json",
  // PreCompress is left out: it fires in every turn, and the transcript keeps what is compressed.
  hooks: [
    { event: "SessionStart", hook: "session-start", timeout },
    { event: "AfterAgent", hook: "stop", timeout },
    { event: "SessionEnd", hook: "session-end", timeout },
    { event: "BeforeAgent", hook: "prompt", timeout, isForRecall: true },
    // Only a hook that follows a tool call can tell the model anything.
    {
      event: "AfterTool",
      hook: "tool",
      matcher: "^(run_shell_command|read_file|write_file|replace)$",
      timeout,
      isForRecall: true,
    },
  ],
  hookFields: { name },
  settingsFile: "settings.json",
  nextStep: "Gemini CLI runs hooks and MCP servers only in the folders that you have trusted there.",
  whyInactive({ hooksConfig }, hooks) {
    const { enabled, disabled } = isObject(hooksConfig) ? hooksConfig : { enabled: true, disabled: [] };
    if (enabled === false)
      return { detail: "hooks are turned off", mend: "Remove `hooksConfig.enabled` from its settings.json." };
    const off = hooks.filter(
      ({ command }) => Array.isArray(disabled) && [name, command].some((one) => disabled.includes(one)),
    );
    const detail = `disabled: ${off.map(({ event }) => event).join(", ")}`;
    return off.length > 0 ? { detail, mend: "Run /hooks enable-all in Gemini CLI." } : undefined;
  },
};
