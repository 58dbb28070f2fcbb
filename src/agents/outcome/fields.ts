import * as z from "zod";

/** These fields say how the session as a whole came out. Any may be missing from an answer. */
export const outcomeFields = {
  summary: z.string(),
  open: z.array(z.string()),
  saved_work_done: z.boolean().optional(),
};

export const OUTCOME_INSTRUCTIONS = `## The session as a whole

- summary: one sentence of at most 25 words, in the user's language, that tells a colleague what the session achieved. Name the specific result: what now works or was decided, or the answer or cause that was found. "Cart totals no longer drift by a cent: prices are summed in integer cents (PR #41)." Not "Investigated the cart and updated tests", and not the request again. Lead with the main work, not with the last chore, such as a commit or a lint fix. Claim only what the conversation shows: if the work failed or stopped, say how far it got. With a <summary_so_far>, cover that too.
- open: what is still to do on this branch, at most five short items that each make sense alone: work that the user asked for or agreed to and that is unfinished, failing or put off. Not the assistant's offers or ideas, nor routine steps such as commit, review or merge. Copy each <open> item word for word, unless this conversation finished or dropped it. Usually empty.
- saved_work_done: only when there is <saved_work>, which the user wrote down. True if this conversation finished or dropped all of it, otherwise false. Do not repeat it in open.`;

/** The model is told this of what came before the conversation. The texts are redacted. */
export interface Earlier {
  summary?: string;
  open: string[];
  saved: string[];
}

export const OUTCOME_TAGS = ["summary_so_far", "open", "saved_work"];

export function describeEarlier({ summary, open, saved }: Earlier, contained: (text: string) => string): string[] {
  const tagged = (tag: string, texts: string[]): string[] => texts.map((text) => `<${tag}>${contained(text)}</${tag}>`);
  return [
    ...tagged("summary_so_far", summary ? [summary] : []),
    ...tagged("open", open),
    ...tagged("saved_work", saved),
  ];
}
