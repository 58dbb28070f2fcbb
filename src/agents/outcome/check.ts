import { redact } from "../../core/redact/redact.js";
import { cut, oneLine } from "../../core/text.js";

const SUMMARY_CHARS = 240;
const ITEM_CHARS = 240;
export const MAX_ITEMS = 8;

/** A field is undefined if the answer did not give it, and then nothing changes. */
export interface Outcome {
  summary?: string;
  open?: string[];
  isSavedWorkDone: boolean;
}

/** The texts are redacted and cut to a line. One that names something invented is dropped. */
export function checkOutcome(answer: Record<string, unknown>, isInvented: (text: string) => boolean): Outcome {
  const checked = (value: unknown, chars: number): string[] => {
    const text = typeof value === "string" ? oneLine(redact(value)) : "";
    return text && !isInvented(text) ? [cut(text, chars)] : [];
  };
  const { summary, open, saved_work_done: isDone } = answer;
  const isList = Array.isArray(open) && open.every((item) => typeof item === "string");
  return {
    summary: checked(summary, SUMMARY_CHARS)[0],
    open: isList ? open.slice(0, MAX_ITEMS).flatMap((item) => checked(item, ITEM_CHARS)) : undefined,
    isSavedWorkDone: typeof isDone === "boolean" ? isDone : isList && open.length === 0,
  };
}
