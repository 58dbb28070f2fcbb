import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ask, hits, silences } from "./recall-answers.js";
import { markdownFiles, ownData, recallCases, seededRandom, writeNote } from "./recall-sets.js";

export const PROJECT = "shop-api";
export const FILES = ["src/billing/invoice.ts", "src/db/migration.rb", "src/git/commit-log.js", "src/cart.js"];
const DAY_MS = 86_400_000;

/** TIL notes, or without the public data our own two dozen. */
function sourceNotes(data) {
  if (!data)
    return ownData("project-notes.jsonl").map(({ title, tags, body }) => ({ title, tag: tags[0], parts: [body] }));
  return markdownFiles(join(data, "notes-til")).map((path) => {
    const [heading, ...parts] = readFileSync(join(data, "notes-til", path), "utf8").split("\n\n");
    return { title: heading.slice(2), tag: path.split("/")[0], parts };
  });
}

/**
 * Adds notes until the vault has `count`. After the originals, each takes half of its title and text from one source
 * note and half from another. A third are this project's and a third have none; the rest are other projects'.
 */
export function growVault(vault, count, data) {
  const sources = sourceNotes(data);
  const random = seededRandom();
  const halves = (first, second) => [
    ...first.slice(0, Math.ceil(first.length / 2)),
    ...second.slice(Math.ceil(second.length / 2)),
  ];
  for (let number = 0; number < count; number++) {
    const first = sources[number % sources.length];
    const drawn = sources[Math.floor(random() * sources.length)];
    const second = number < sources.length ? first : drawn;
    if (existsSync(join(vault, `notes/note-${number}.md`))) continue;
    const project = [PROJECT, undefined, `project-${number % 40}`][number % 3];
    const properties = [
      `title: ${JSON.stringify(halves(first.title.split(" "), second.title.split(" ")).join(" "))}`,
      `type: discovery\ntags: [${first.tag}]\ncertainty: ${1 + (number % 5)}`,
      `date: ${new Date(Date.now() - (number % 900) * DAY_MS).toISOString().slice(0, 19)}`,
      ...(project ? [`project: ${project}\nfiles: [${number % 300 === 0 ? FILES[0] : `src/part-${number}.ts`}]`] : []),
    ];
    const body = `${halves(first.parts, second.parts).join("\n\n")}\n\n## Related\n\n- [[note-${number >> 1}]]\n`;
    writeNote(vault, `notes/note-${number}.md`, `---\n${properties.join("\n")}\n---\n\n${body}`);
  }
  const session = (day) =>
    `- 2026-03-${10 + (day % 19)} \`session-${day}\` — Fix the cart total → It now sums cents (4 exchanges)`;
  writeNote(
    vault,
    `projects/${PROJECT}.md`,
    `## Sessions\n\n${Array.from({ length: 300 }, (_, day) => session(day)).join("\n")}\n`,
  );
  writeNote(vault, "core/instructions.md", "# Standing instructions\n\nAsk before adding a dependency.\n");
}

/** Short prompts, those of 60 to 200 words with an error, and the same with 50 KB of log pasted in. */
export function promptsFor(data) {
  const cases = data ? recallCases(data).all : ownData("til-prompts.jsonl");
  const textsOf = (wanted) => cases.filter(({ kind }) => kind === wanted).map(({ prompt }) => prompt);
  const log = Array.from({ length: 600 }, (_, line) =>
    line % 50
      ? `    at handler${line} (/srv/app/node_modules/layer-${line}/lib/router/index.js:${line}:13)`
      : `Error: request ${line} failed`,
  ).join("\n");
  return {
    "short prompt": textsOf("direct"),
    "long prompt": textsOf("long"),
    "50 KB prompt": textsOf("long").map((prompt) => prompt.replace("```\n", `\`\`\`\n${log}\n`)),
  };
}

/** Whether the one threshold holds as the vault grows. A note counts as the source note that it begins with. */
export function recallAtScale(home, data) {
  const sources = markdownFiles(join(data, "notes-til"));
  const answers = ask(home, "recall", [{ vault: join(home, "memento"), cases: recallCases(data).all }]).map(
    (answer) => ({
      ...answer,
      found: answer.found.map(({ path }) => ({ path: sources[/\d+/.exec(path)[0] % sources.length] })),
    }),
  );
  return { injected: hits(answers), silent: silences(answers) };
}
