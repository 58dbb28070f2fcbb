import type { Context } from "../config/context.js";
import { shortenPath } from "../config/folders.js";
import { readInstallRecord } from "../config/install-record.js";
import { describeError } from "../core/errors.js";
import { cut, oneLine, plural } from "../core/text.js";
import { localDay } from "../core/time.js";
import { findClaude } from "../llm/backend.js";
import { listHeadings } from "../notes/list.js";
import { installedAgents, whyInactive } from "../setup/agents/plan-agents.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { claimOf } from "../vault/note-text.js";
import { hasVault } from "../vault/presence.js";
import type { Output } from "./output.js";
import { runDemo } from "./run-demo.js";

const SHOWN_NOTES = 5;
const TITLE_CHARS = 66;

async function demoLines(context: Context, output: Output): Promise<string[]> {
  const { line, notes, commit } = await runDemo(context.env);
  const { path = "", text = "" } = notes.at(-1) ?? {};
  const body = text.slice(findFrontmatter(text)?.bodyStart);
  return [
    output.style("bold", "A sample session, in a scratch vault and with no model, becomes a line in the day's log:"),
    `  ${line.replace(/ `[^`]*`| [→·] .*/g, "")}`,
    output.style("bold", `and ${plural(notes.length, "note")}, such as ${path}:`),
    `  ${oneLine(claimOf(body))}`,
    output.style("bold", "which are committed:"),
    `  ${commit.split("\n")[0]}`,
  ];
}

/** An agent that will not run our hooks comes first, since what the plan said of it has scrolled away by now. */
function nextStep(context: Context, hasNotes: boolean, hasHistory: boolean): string {
  const others = installedAgents(readInstallRecord(context.folders));
  const mend = others.map((agent) => whyInactive(agent)?.mend).find(Boolean);
  if (mend) return mend;
  if (hasNotes) return "`memento open` shows them in Obsidian.";
  if (hasHistory) return "`memento import` does that with your past sessions, and shows the cost first.";
  const titles = new Set(others.map(({ adapter }) => adapter.title));
  const used = titles.size === 0 || findClaude(context) ? ["Claude Code", ...titles] : [...titles];
  return `work in ${used.join(" or ")} as usual. After a session, \`memento timeline\` shows it.`;
}

/** The last thing that an install shows is the person's own notes, or else a demo, and then one next step. */
export async function showEnding(context: Context, output: Output, hasHistory: boolean): Promise<void> {
  if (!hasVault(context)) return;
  try {
    const notes = await listHeadings(context, { notes: true });
    const place = shortenPath(context.vault, context.folders.home);
    const lines =
      notes.length > 0
        ? [
            output.style("bold", `You have ${plural(notes.length, "note")} in ${oneLine(place)}. The newest:`),
            ...notes
              .slice(0, SHOWN_NOTES)
              .map(({ created, title }) => `  ${output.style("dim", localDay(created))}  ${cut(title, TITLE_CHARS)}`),
          ]
        : await demoLines(context, output);
    const next = nextStep(context, notes.length > 0, hasHistory);
    console.log(["", ...lines, "", `${output.style("bold", "Next:")} ${next}`].join("\n"));
  } catch (error) {
    // The install itself has succeeded.
    output.note(describeError(error));
  }
}
