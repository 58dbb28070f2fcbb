import { redact } from "../core/redact/redact.js";
import { cutToBytes } from "../core/text.js";

const MAX_TAGS = 12;

/** This tag marks what an agent saved, for the user to review. */
export const AGENT_TAG = "agent";

/** Obsidian takes letters, digits, `_`, `-` and `/`, and not digits alone. */
function toTag(text: string): string {
  const spelled = redact(text)
    .toWellFormed()
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("[redacted]", "")
    .replace(/(?<=\w)\+\+/g, "pp")
    .replace(/(?<=\w)#/g, "sharp")
    .replace(/^\.net/, "dotnet")
    .replace(/\.(?=js$)/, "");
  const tag = cutToBytes(spelled.replace(/[^\p{L}\p{N}\p{M}_/]+/gu, "-"), 60).replace(/^[-/]+|[-/]+$/g, "");
  return /^\d+$/.test(tag) ? `n${tag}` : tag;
}

export function normaliseTags(tags: string[], aliases: Record<string, string>): string[] {
  const aliased = tags.map(toTag).map((tag) => (Object.hasOwn(aliases, tag) ? toTag(String(aliases[tag])) : tag));
  return [...new Set(aliased.filter(Boolean))].slice(0, MAX_TAGS);
}
