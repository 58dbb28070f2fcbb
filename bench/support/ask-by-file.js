import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/*
 * This program stands in for `claude`. It writes each request about habits to a numbered file, and waits for the file
 * with its answer. Any other request gets no notes. Its arguments are the folder, a file that counts, and claude's own.
 */
const [folder, counter, ...args] = process.argv.slice(2);
const option = (name) => args[args.indexOf(name) + 1];
const reply = (fields) => console.log(JSON.stringify({ type: "result", total_cost_usd: 0, ...fields }));

function readAnswer(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    // It is missing, or half written.
    return undefined;
  }
}

async function ask(prompt) {
  const number = Number(readFileSync(counter, "utf8")) + 1;
  writeFileSync(counter, String(number));
  const [request, answer] = ["request.md", "answer.json"].map((ending) =>
    join(folder, `${String(number).padStart(2, "0")}.${ending}`),
  );
  const text = `# System prompt\n\n${option("--system-prompt")}\n\n# JSON schema of the answer\n\n${option("--json-schema")}\n\n# Prompt\n\n${prompt}\n`;
  if (existsSync(answer) && (!existsSync(request) || readFileSync(request, "utf8") !== text))
    return reply({ is_error: true, result: `${answer} answers another request. Remove it and the later answers` });
  writeFileSync(request, text);
  while (readAnswer(answer) === undefined) await sleep(300);
  reply({ structured_output: readAnswer(answer) });
}

if (args[0] === "auth") console.log(JSON.stringify({ loggedIn: true, authMethod: "claude.ai" }));
else if (!args.includes("--json-schema")) process.exitCode = 1;
else {
  const prompt = readFileSync(0, "utf8");
  if (JSON.parse(option("--json-schema")).properties.habits) await ask(prompt);
  else reply({ structured_output: { notes: [] } });
}
