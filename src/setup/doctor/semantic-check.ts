import type { Context } from "../../config/context.js";
import { readInstallRecord } from "../../config/install-record.js";
import { problemText } from "../../core/problem-text.js";
import { plural } from "../../core/text.js";
import { isWritable } from "../../core/writable.js";
import { isRuntimeCurrent } from "../../semantic/download/fetch-runtime.js";
import { openEmbedder } from "../../semantic/embedder.js";
import { currentBacklog } from "../../semantic/keep-embedded.js";
import { isSemanticOn, runtimeFolder } from "../../semantic/locations.js";
import { openReranker } from "../../semantic/reranker.js";
import { type Finding, ok } from "./finding.js";

const AGAIN = "Run `memento semantic on`.";

export async function checkSemantic(context: Context): Promise<Finding[]> {
  const { settings, folders } = context;
  if (!settings.semantic_search) return ok("off");
  if (!isSemanticOn(context)) {
    return [{ level: "problem", detail: `the runtime or ${settings.semantic_model} is missing`, mend: AGAIN }];
  }
  const reranker = openReranker(context);
  try {
    await (await openEmbedder(context))?.embed(["a trial"]);
    await reranker?.("a trial", "a passage");
  } catch (error) {
    return [{ level: "problem", detail: `a model does not run: ${problemText(error)}`, mend: AGAIN }];
  }
  const findings: Finding[] = [];
  const note = (detail: string, mend: string): unknown => findings.push({ level: "note", detail, mend });
  const missing = isWritable(folders.cache) ? (await currentBacklog(context)).missing : [];
  if (settings.reranker_enabled && !reranker) note(`${settings.semantic_reranker} is missing`, AGAIN);
  if (!isRuntimeCurrent(runtimeFolder(folders))) note("the runtime is of another version", AGAIN);
  if (missing.length > 0) note(`${plural(missing.length, "note")} not embedded yet`, "Run `memento reindex`.");
  if (readInstallRecord(folders)?.recall === "command") {
    note("command hooks match prompts by their words only", "Run `memento install --warm`.");
  }
  return findings.length > 0
    ? findings
    : ok(`${settings.semantic_model}${reranker ? `, ${settings.semantic_reranker}` : ""}`);
}
