import { contentTerms } from "../search/terms.js";

const OPTION = /^(?:\*\*)?(?:option )?(?:([1-9a-d])[.):]|[-*]) ?.*/gim;
const MOST_WORDS = 3;

/**
 * A terse answer picks from the list that the agent offered, by an option's number or by words that only that option
 * has. The result is the options that lost, and undefined if the answer picks none.
 */
export function optionsPassedOver(answer: string, offer: string): string[] | undefined {
  if (answer.split(/\s+/).length > MOST_WORDS || answer.includes("?") || !offer.includes("?")) return undefined;
  const options = [...offer.matchAll(OPTION)].map(([text, label]) => ({ text, label: label?.toLowerCase() }));
  const label = /^(?:option )?([1-9a-d])[.)]?$/i.exec(answer)?.[1]?.toLowerCase();
  const terms = contentTerms(answer);
  const chosen = options.filter((option) =>
    label
      ? option.label === label
      : terms.length > 0 && terms.every((term) => contentTerms(option.text).includes(term)),
  );
  if (chosen.length !== 1 || options.length < 2) return undefined;
  return options.filter((option) => option !== chosen[0]).map(({ text }) => text);
}
