import { join, resolve } from "node:path";
import { type Context, isRunByAgent } from "../config/context.js";
import { isInside, listFolder, realPath } from "../core/files.js";
import { hasValidFrontmatter, parseFrontmatter } from "./frontmatter.js";
import { isMementoVault } from "./identity.js";
import { nameKey } from "./paths.js";
import { setProperties } from "./set-properties.js";
import { SNAPSHOT_PATH } from "./snapshot-facts.js";
import { AGENT_TAG } from "./tags.js";

/**
 * Every briefing gives `core/` and memory.md as the user's own words. Any spelling of them, or link to them, counts.
 */
export function isStandingFile(context: Context, path: string): boolean {
  const keyOf = (file: string): string => nameKey(realPath(file));
  const target = keyOf(resolve(context.vault, path));
  // `--dir` may name a folder inside the user's vault, or one around it.
  const vaults = isMementoVault(context) ? [context.vault, context.ownVault] : [context.ownVault];
  return vaults.some((vault) =>
    [SNAPSHOT_PATH, "core", ...listFolder(join(vault, "core")).map((name) => `core/${name}`)].some((standing) =>
      isInside(keyOf(join(vault, standing)), target),
    ),
  );
}

/** An agent with a shell could edit a standing file anyway, so its command goes through, and the file gets its tag. */
export function withAgentTag(context: Context, path: string, text: string): string {
  if (!isRunByAgent(context) || !isStandingFile(context, path)) return text;
  // This throws for properties that cannot be read, and so cannot take the tag.
  hasValidFrontmatter(text);
  const tags = [parseFrontmatter(text).properties.tags ?? []].flat().map(String);
  return tags.includes(AGENT_TAG) ? text : setProperties(text, { tags: [...tags, AGENT_TAG] });
}
