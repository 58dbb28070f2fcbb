import { isObject, realPath } from "../../core/files.js";
import type { PlacedHook, Registration } from "../adapter.js";
import type { Entry } from "../transcript/events.js";

const tableIn = (table: Entry, key: string): Entry => (isObject(table[key]) ? table[key] : {});

const TRUST = "Start `codex`, and trust Memento's hooks when it asks, or under /hooks.";

// Codex's terminals share a background server, and hooks get the environment of the terminal that started it.
const ONE_RUN_OFF =
  "To keep one run of Codex out of Memento, use `MEMENTO_DISABLE=1 codex --no-daemon`. The variable alone is not enough.";
const STAYS_OFF = "If Codex's background server kept that from an earlier run, use `codex app-server daemon restart`.";

/** Codex records the user's answer under a hook's place in its file. Only Codex may write that record. */
function isTrusted(settings: Entry, { file, event, group, index }: PlacedHook): boolean {
  const place = `${event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase()}:${group}:${index}`;
  return Object.entries(tableIn(tableIn(settings, "hooks"), "state")).some(
    ([key, state]) =>
      key.endsWith(`:${place}`) &&
      realPath(key.slice(0, -place.length - 1)) === realPath(file) &&
      isObject(state) &&
      Boolean(state.trusted_hash) &&
      state.enabled !== false,
  );
}

export const registration: Registration = {
  hooksFile: "hooks.json",
  needsStrictJson: true,
  // A change to any of these makes every user trust the hook again.
  hooks: [
    { event: "SessionStart", hook: "session-start", timeout: 10 },
    { event: "Stop", hook: "stop", timeout: 10 },
    { event: "PreCompact", hook: "pre-compact", timeout: 10 },
    // Codex warns of a longer time-out here.
    { event: "SessionEnd", hook: "session-end", timeout: 3 },
    { event: "UserPromptSubmit", hook: "prompt", timeout: 10, isForRecall: true },
    // There is no hook for failures, since Codex does not tell a hook whether a command failed.
    { event: "PreToolUse", hook: "tool", matcher: "Bash|apply_patch", timeout: 10, isForRecall: true },
  ],
  settingsFile: "config.toml",
  // Codex gives a server only the variables that are named, and these switch Memento off or move it.
  serverFields: {
    env_vars: [
      ...["MEMENTO_DISABLE", "MEMENTO_VAULT_PATH"],
      ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"],
    ],
  },
  nextStep: `Codex runs no hook until you trust it. ${TRUST}\n${ONE_RUN_OFF}`,
  whileDisabled: `Memento is off, since MEMENTO_DISABLE is set. ${STAYS_OFF}`,
  whyInactive(settings, hooks) {
    if (tableIn(settings, "features").hooks === false)
      return { detail: "hooks are turned off", mend: "Remove `hooks = false` from [features] in its config.toml." };
    const untrusted = hooks.filter((hook) => !isTrusted(settings, hook)).map(({ event }) => event);
    return untrusted.length > 0 ? { detail: `not trusted yet: ${untrusted.join(", ")}`, mend: TRUST } : undefined;
  },
};
