import type { IndexedVault } from "../search/indexed-vaults.js";
import { isSpecific } from "../search/rarity.js";
import { contentTerms } from "../search/terms.js";
import type { Place } from "./place.js";

const MOST_PROJECTS = 3;
const NAME = /[\w\u00c0-\uffff]+(?:[.-][\w\u00c0-\uffff]+)*/g;
const PROJECT_WORD = /^(?:project|repo|repository|codebase)$/;

/** A project can be called `api` or `docs`. Such a word names it only beside "repo" or the like, or after `../`. */
function isMeant(name: string, words: string[], prompt: string): boolean {
  const terms = contentTerms(name);
  if (terms.length > 1 || (name.length > 4 && terms.some(isSpecific)) || prompt.includes(`../${name}`)) return true;
  return words.some(
    (word, at) => word === name && [at - 1, at + 1].some((near) => PROJECT_WORD.test(words[near] ?? "")),
  );
}

/** The notes of a project that the prompt names apply to that prompt. */
export function withNamedProjects(place: Place, indexedVaults: IndexedVault[], prompt: string): Place {
  const text = prompt.toLowerCase();
  const words = text.match(NAME) ?? [];
  const sql = "SELECT value AS name FROM json_each(?) WHERE EXISTS (SELECT 1 FROM notes WHERE project = value)";
  const candidates = JSON.stringify([...new Set(words)].filter((word) => word !== place.project));
  const named = indexedVaults
    .flatMap(({ database }) => database.all<{ name: string }>(sql, candidates).map(({ name }) => name))
    .filter((name) => isMeant(name, words, text))
    .slice(0, MOST_PROJECTS);
  return named.length > 0 ? { ...place, inner: [...new Set([...named, ...(place.inner ?? [])])] } : place;
}
