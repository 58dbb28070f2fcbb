import { isObject, parseJsonObject } from "../core/files.js";

const FEATURES_OFF = [
  ...["shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "sleep_tool", "goals"],
  ...["apps", "plugins", "remote_plugin", "tool_suggest", "hooks", "memories", "multi_agent"],
  // This feature would send the instructions twice.
  "incremental_tools",
  // The queue retries, and counts each try against the daily cap.
  "unbounded_connection_retries",
];

/** Codex ignores a key that it does not know, where it would refuse a flag. */
export const ISOLATION = [
  'approval_policy = "never"',
  'cli_auth_credentials_store = "file"',
  'web_search = "disabled"',
  'history.persistence = "none"',
  "project_doc_max_bytes = 0",
  "project_root_markers = []",
  "include_environment_context = false",
  "include_permissions_instructions = false",
  "check_for_update_on_startup = false",
  "analytics.enabled = false",
  "agents.enabled = false",
  "skills.include_instructions = false",
  "skills.bundled.enabled = false",
  "tools.experimental_request_user_input.enabled = false",
  "tools.update_plan.enabled = false",
  ...FEATURES_OFF.map((feature) => `features.${feature} = false`),
];

/** A `$name` in the conversation would make Codex read the user's skill of that name and send it, unredacted. */
export function skillsOff(prompt: string): string {
  const names = new Set(prompt.match(/(?<=\$)[\w:-]{1,200}/g)?.flatMap((name) => [name, ...name.split(":", 1)]));
  names.delete("");
  return `skills.config = [${[...names].map((name) => `{ name = "${name}", enabled = false }`).join(", ")}]`;
}

const NO_TOOLS = {
  shell_type: "disabled",
  apply_patch_tool_type: null,
  tool_mode: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

/**
 * Codex's catalogue gives each model tools that no setting takes away. The result is undefined when `printed` is not a
 * catalogue.
 */
export function catalogueWithoutTools(printed: string): string | undefined {
  const { models } = parseJsonObject(printed) ?? {};
  if (!Array.isArray(models) || models.length === 0) return undefined;
  return JSON.stringify({ models: models.filter(isObject).map((model) => ({ ...model, ...NO_TOOLS })) });
}
