/* This program stands in for `claude`. It writes each request to a file, and answers from a file once there is one. */
const { appendFileSync, existsSync, readFileSync, writeFileSync } = require("node:fs");

const [stem, log, ...args] = process.argv.slice(2);
const option = (name) => args[args.indexOf(name) + 1];

function respond() {
  if (args[0] === "auth") return { loggedIn: true, authMethod: "claude.ai" };
  const prompt = readFileSync(0, "utf8");
  if (!prompt.includes("<existing_tags>")) return { is_error: true, result: "Only the distiller is answered here" };
  const part = Number(/^part: (\d+) of/m.exec(prompt.split("</session>")[0])?.[1] ?? 1);
  const [requestFile, answerFile] = ["request.md", "answer.json"].map(
    (name) => `${stem}${part > 1 ? `-${part}` : ""}.${name}`,
  );
  const request = `# SYSTEM\n\n${option("--system-prompt")}\n\n# PROMPT\n\n${prompt}\n\n# SCHEMA OF THE ANSWER\n\n${option("--json-schema")}\n`;
  const isAnswered = existsSync(answerFile);
  // The request that a model answered stays on file, even when the product would now send another.
  if (!isAnswered || !existsSync(requestFile)) writeFileSync(requestFile, request);
  const isChanged = readFileSync(requestFile, "utf8") !== request;
  appendFileSync(log, `${JSON.stringify({ answerFile, isAnswered, isChanged })}\n`);
  if (!isAnswered) return { is_error: true, result: "There is no answer yet" };
  return { is_error: false, total_cost_usd: 0, structured_output: JSON.parse(readFileSync(answerFile, "utf8")) };
}

console.log(JSON.stringify({ type: "result", ...respond() }));
