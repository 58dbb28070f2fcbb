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
\`\`\`

A mistyped key or value is passed over, and \`config\`, \`status\` and \`doctor\` name it with its line. The other settings still apply, and so do the other entries of a list.`;

export function settingsReference({ SETTING_GROUPS, describeSetting, showValue }) {
  const row = (key) => {
    const about = describeSetting(key);
    return `| \`${key}\` | ${about.default === null ? "none" : `\`${showValue(about.default)}\``} | ${about.description} |`;
  };
  const sections = Object.entries(SETTING_GROUPS).map(([group, shape]) =>
    [`## ${group}`, "", "| Setting | Default | Meaning |", "|---|---|---|", ...Object.keys(shape).map(row)].join("\n"),
  );
  return `${[INTRODUCTION, ...sections].join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename)
  writeFileSync(REFERENCE_PATH, settingsReference(await load("src/config/settings.ts")));
