import { MementoError } from "../../core/errors.js";
import { embedVaults } from "../../semantic/keep-embedded.js";
import { openReranker } from "../../semantic/reranker.js";
import { switchOff, switchOn } from "../../setup/semantic-switch.js";
import { hasVault } from "../../vault/presence.js";
import type { Invocation } from "../command.js";

export async function turnOn({ context: before, output }: Invocation): Promise<void> {
  const warnings = await switchOn(before, output);
  for (const warning of warnings) output.note(warning);
  const context = { ...before, settings: { ...before.settings, semantic_search: true } };
  if (hasVault(context)) await embedVaults(context, output);
  const { semantic_model: model, semantic_reranker } = context.settings;
  const reranker = openReranker(context) ? semantic_reranker : null;
  output.result({ enabled: true, model, reranker, warnings }, () => [
    `Semantic search is on, with ${model}${reranker ? ` and ${reranker}` : ""}.`,
  ]);
}

export default async function semantic(invocation: Invocation): Promise<void> {
  const { context, args, output } = invocation;
  if (args[0] === "on") return turnOn(invocation);
  if (args[0] !== "off") {
    throw new MementoError("bad-input", `"${args[0]}" is neither on nor off`, "Run `memento semantic on` or `off`.");
  }
  await switchOff(context);
  output.result({ enabled: false }, () => ["Semantic search is off. The downloads stay until `memento uninstall`."]);
}
