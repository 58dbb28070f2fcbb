// An assistant that knows your vault and keeps its own memory in it.
// With ANTHROPIC_API_KEY set: npx tsx examples/assistant.ts "What did we decide about cart totals?"
import Anthropic from "@anthropic-ai/sdk";
import { betaMemoryTool } from "@anthropic-ai/sdk/helpers/beta/memory";
import { openVault } from "memento";

const question = process.argv.slice(2).join(" ") || "What do you remember of me?";
const vault = await openVault({ project: process.cwd() });
const recalled = await vault.recall(question);

const reply = await new Anthropic().beta.messages.toolRunner({
  model: "claude-haiku-5-5",
  max_tokens: 2000,
  max_iterations: 10,
  system: `You are a concise assistant.\n\n${await vault.systemPrompt()}`,
  tools: [betaMemoryTool(vault.memoryHandlers())],
  messages: [{ role: "user", content: `${recalled.text}\n\n${question}`.trim() }],
});

for (const block of reply.content) if (block.type === "text") console.log(block.text);
