import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "../bench/support/load.js";

export const REFERENCE_PATH = join(import.meta.dirname, "../docs/settings.md");

const INTRODUCTION = `# Settings

<!-- Generated from the schema by \`npm run docs\`. -->

Settings live in \`~/.config/memento-vault/memento.yml\` (\`XDG_CONFIG_HOME\` moves it), and apply from the next hook on.

\`\`\`sh
memento config                              # every setting and its value
memento config set exclude "[~/clients]"    # changes that line and nothing else
memento config explain daily_call_limit
\`\`\``;

/** These come first, and are left out of their groups. */
const COMMON = [
  "vault_path",
  "exclude",
  "llm_backend",
  "llm_model",
  "daily_cost_limit_usd",
  "auto_sync",
  "semantic_search",
  "hold_for_review",
  "quiet",
  "extra_vaults",
];

const MISTAKES = `## Mistakes in the file

Letter case and hyphens do not matter in a key or in a choice: \`LLM-Backend: Offline\` is \`llm_backend: offline\`.

\`config\`, \`status\` and \`doctor\` name a mistake with its line. Most mistakes are passed over, and the other settings still apply.

A mistake that may concern a setting that keeps data back, such as \`exlude: [~/clients]\` or \`llm_backend: ofline\`, is not passed over. Until you correct it, sessions only wait in the queue, nothing is sent, uploaded or pushed, and every session starts with a warning. While \`exclude\` is in doubt, nothing is recalled either. The next session, or \`memento work\`, then runs the jobs under the corrected settings.`;

export function settingsReference({ SETTING_GROUPS, describeSetting, showValue }) {
  const row = (key) => {
    const about = describeSetting(key);
    return `| \`${key}\` | ${about.default === null ? "none" : `\`${showValue(about.default)}\``} | ${about.description} |`;
  };
  const table = (heading, keys) =>
    [heading, "", "| Setting | Default | Meaning |", "|---|---|---|", ...keys.map(row)].join("\n");
  const others = Object.entries(SETTING_GROUPS).flatMap(([group, shape]) => {
    const keys = Object.keys(shape).filter((key) => !COMMON.includes(key));
    return keys.length > 0 ? table(`### ${group}`, keys) : [];
  });
  const common = table("## The ones that people change", COMMON);
  return `${[INTRODUCTION, common, MISTAKES, "## All the others", ...others].join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename)
  writeFileSync(REFERENCE_PATH, settingsReference(await load("src/config/settings.ts")));
