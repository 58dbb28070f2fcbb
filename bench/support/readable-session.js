import { readFileSync } from "node:fs";

/* The judge reads a session in this form. It shares no code with the product, so that a gap in the digest shows. */

const CHARS = { call: 400, output: 300, failure: 1500, report: 4000 };

function shortened(text, limit) {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit / 2)} [${text.length - limit} characters left out] ${text.slice(-limit / 2)}`;
}

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).flatMap((block) => block.text ?? []).join("\n");

function claudeSteps({ type, message, attachment, isSidechain, isMeta, isCompactSummary, toolUseResult }) {
  if (isSidechain || isMeta || isCompactSummary) return [];
  if (attachment?.type === "queued_command") return [["USER", textOf(attachment.prompt)]];
  if (!message?.content) return [];
  const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  return blocks.flatMap((block) => {
    if (block.type === "text") return [[type.toUpperCase(), block.text]];
    if (block.type === "tool_use") {
      const { plan, command, file_path: file } = block.input;
      return [plan ? ["ASSISTANT", plan] : ["call", `${block.name} ${command ?? file ?? JSON.stringify(block.input)}`]];
    }
    if (block.type !== "tool_result") return [];
    // A subagent's findings and the user's answers to questions arrive as results too.
    const isReport = toolUseResult?.totalTokens !== undefined || toolUseResult?.answers !== undefined;
    return [[block.is_error ? "failure" : isReport ? "report" : "output", textOf(block.content)]];
  });
}

function codexSteps({ type, message, name, arguments: args, input, output }) {
  if (type === "user_message") return [["USER", message]];
  if (type === "agent_message") return [["ASSISTANT", message]];
  if (/^(?:function|custom_tool)_call$/.test(type)) return [["call", `${name} ${args ?? input}`]];
  if (!/_call_output$/.test(type)) return [];
  return [[/exited with code [1-9]/.test(textOf(output)) ? "failure" : "output", textOf(output)]];
}

/** The result has the session as Markdown, and the length of what its user and its assistant said. */
export function readableSession(transcript) {
  const steps = readFileSync(transcript, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))
    .flatMap((entry) => (entry.payload ? codexSteps(entry.payload) : claudeSteps(entry)))
    .map(([kind, text]) => [kind, text.replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, "").trim()])
    .filter(([, text]) => text);
  const shown = steps.map(([kind, text]) =>
    kind in CHARS ? `[${kind}] ${shortened(text, CHARS[kind])}` : `\n## ${kind}\n\n${text}\n`,
  );
  const said = steps.filter(([kind]) => !(kind in CHARS));
  return { text: `${shown.join("\n").trim()}\n`, saidChars: said.reduce((sum, [, text]) => sum + text.length, 0) };
}
