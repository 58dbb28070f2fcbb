import { redact } from "../../core/redact/redact.js";
import { cut, oneLine } from "../../core/text.js";
import { contentTerms } from "../../search/terms.js";

const SUMMARY_CHARS = 240;
const ITEM_CHARS = 240;
export const MAX_ITEMS = 8;

/** A field is undefined if the answer did not give it, and then nothing changes. */
export interface Outcome {
  summary?: string;
  open?: string[];
  isSavedWorkDone: boolean;
}

const BOLD = /(?<![\w/*`])\*\*(?=[\p{L}\p{N}`])([^*]+)\*\*/gu;

/** An item rewords those of `earlier` that have most of their terms in it. */
function rewordedBy(item: string, earlier: string[]): string[] {
  const terms = new Set(contentTerms(item));
  return earlier.filter((text) => {
    const own = contentTerms(text);
    return own.filter((term) => terms.has(term)).length > own.length / 2;
  });
}

/**
 * The texts are redacted and cut to a line. One that names something invented is dropped, but the `earlier` item that it
 * rewords is still open.
 */
export function checkOutcome(
  answer: Record<string, unknown>,
  isInvented: (text: string) => boolean,
  earlier: string[] = [],
): Outcome {
  const checked = (value: unknown, chars: number): string[] => {
    const text = typeof value === "string" ? oneLine(redact(redact(value).replace(BOLD, "$1"))) : "";
    return text && !isInvented(text) ? [cut(text, chars)] : [];
  };
  const checkedItem = (item: string): string[] => {
    const kept = checked(item, ITEM_CHARS);
    return kept.length > 0 ? kept : rewordedBy(item, earlier);
  };
  const { summary, open, saved_work_done: isDone } = answer;
  const isList = Array.isArray(open) && open.every((item) => typeof item === "string");
  return {
    summary: checked(summary, SUMMARY_CHARS)[0],
    open: isList ? open.slice(0, MAX_ITEMS).flatMap(checkedItem) : undefined,
    isSavedWorkDone: typeof isDone === "boolean" ? isDone : isList && open.length === 0,
  };
}
