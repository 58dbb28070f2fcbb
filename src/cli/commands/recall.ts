import { whyOff } from "../../config/off-switches.js";
import { oneLine } from "../../core/text.js";
import { injected, silence } from "../../recall/answer.js";
import { rounded } from "../../recall/audit-log.js";
import { describeReason, type Explanation, explain } from "../../recall/explain.js";
import { openFinder } from "../../recall/finder.js";
import { PROMPT_BUDGET, type PromptAnswer, promptRequestFor } from "../../recall/notes-for-prompt.js";
import { findPlace } from "../../recall/place.js";
import { loadPastWork } from "../../recall/timeline/on-demand.js";
import { withTopic } from "../../recall/with-topic.js";
import { withFreshIndexes } from "../../search/fresh-index.js";
import { idOf } from "../../vault/paths.js";
import { answerLines, requireText } from "../batch.js";
import type { Invocation } from "../command.js";

interface Options {
  batch?: boolean;
  explain?: boolean;
  lexical?: boolean;
}

function explanationLines({ reason, path, candidates }: Explanation): string[] {
  return [
    `Why: ${describeReason(reason)}${path ? ` (${path} path)` : ""}.`,
    ...candidates.flatMap(({ verdict, confidence = 0, score = 0, standing = 1, title_covered = 0, ...note }) => [
      `  ${verdict.padEnd(10)} ${confidence.toFixed(2)}  ${oneLine(note.vault ? `${note.vault}/${note.path}` : note.path)}`,
      `${" ".repeat(19)}score ${score.toFixed(1)}, standing ${standing.toFixed(2)}, ` +
        `title ${Math.round(title_covered * 100)}% covered, matched ${note.matched.join(" ") || "no word"}` +
        (note.closeness === undefined ? "" : `, closeness ${note.closeness.toFixed(2)}`) +
        (note.similarity === undefined ? "" : `, similarity ${note.similarity.toFixed(2)}`) +
        (note.reranker_score === undefined ? "" : `, re-ranker ${note.reranker_score.toFixed(1)}`) +
        (note.replaces ? ` in ${oneLine(note.replaces)}, which it supersedes` : ""),
    ]),
  ];
}

export default async function recall({ context, args, options, output }: Invocation<Options>): Promise<void> {
  const prompt = options.batch ? "" : requireText(args, "prompt");
  const folder = context.env.CLAUDE_PROJECT_DIR || process.cwd();
  const place = findPlace(context, folder);
  const off = whyOff(context, folder) ?? (context.settings.prompt_recall ? undefined : "switched-off");
  const resultOf = (answer: PromptAnswer) => ({
    notes: injected(answer).map(({ note: { path, title }, vault, confidence = 0 }) => ({
      id: idOf(path),
      path,
      title,
      confidence: rounded(confidence),
      vault,
    })),
    text: answer.text,
    explain: options.explain ? explain(answer) : undefined,
  });

  await withFreshIndexes(context, "recall", async (indexedVaults) => {
    const finder = await openFinder(context, indexedVaults, options, output);
    const answerTo = async (text: string): Promise<PromptAnswer> => {
      if (off) return silence(off);
      const request = promptRequestFor(indexedVaults, { prompt: text, place, seen: new Set(), now: Date.now() });
      const pastWork = (await loadPastWork(text))?.(context, indexedVaults, request, PROMPT_BUDGET.chars);
      return pastWork ?? withTopic(context, indexedVaults, request, await finder.recall(request));
    };
    if (options.batch) return answerLines("prompt", output, async (text) => resultOf(await answerTo(text)));
    const answer = await answerTo(prompt);
    const result = resultOf(answer);
    output.result(result, () => [
      answer.text || undefined,
      ...(result.explain ? explanationLines(result.explain) : []),
    ]);
    if (!answer.text && !options.explain && !output.json) output.note(`Nothing: ${describeReason(answer.reason)}.`);
  });
}
