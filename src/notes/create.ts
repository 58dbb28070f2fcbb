import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { withFreshIndex } from "../search/fresh-index.js";
import { ensureVault } from "../vault/create.js";
import { MAX_TITLE_CHARS } from "../vault/draft.js";
import { slugify } from "../vault/file-name.js";
import { hasValidFrontmatter } from "../vault/frontmatter.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { isMementoVault } from "../vault/identity.js";
import { parseNote } from "../vault/note.js";
import { formatFrontmatter } from "../vault/note-text.js";
import { nameKey, stemOf, titleKey } from "../vault/paths.js";
import { setProperties } from "../vault/set-properties.js";
import { AGENT_TAG, normaliseTags } from "../vault/tags.js";
import { chosenPath } from "./chosen-path.js";
import { type Edited, editVault } from "./edit.js";
import { indexedNames, inVaultTerms, type NamedNote } from "./names.js";

export interface NewNote {
  title: string;
  /** The text is Markdown, and may have frontmatter of its own. */
  text: string;
  tags: string[];
  folder?: string;
  byAgent: boolean;
  allowDuplicate: boolean;
}

function compose(context: Context, title: string, text: string, { tags: typed, byAgent }: NewNote): string {
  const added = normaliseTags([...(byAgent ? [AGENT_TAG] : []), ...typed], context.settings.tag_aliases);
  const type = isMementoVault(context) ? "discovery" : undefined;
  const lined = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  if (!hasValidFrontmatter(text))
    return formatFrontmatter({ title, type, tags: added, source: "manual", date: new Date() }) + (text && `\n${lined}`);

  const own = parseNote("", text.slice(0, findFrontmatter(text)?.bodyStart));
  const tags = [...new Set([...own.tags, ...added])];
  const merged = setProperties(
    lined,
    { title: own.title === title ? undefined : title, tags: tags.length > own.tags.length ? tags : undefined },
    { type, tags, source: "manual", date: own.date === undefined ? new Date() : undefined },
  );
  if (parseNote("", merged).title === title && hasValidFrontmatter(merged)) return merged;
  throw new MementoError("bad-input", "Nothing can be added to that frontmatter", "Write it as `key: value` lines.");
}

function freeName(title: string, notes: NamedNote[]): string {
  const taken = new Set(notes.map(({ path }) => nameKey(stemOf(path))));
  const slug = slugify(title, "note");
  let name = slug;
  for (let number = 2; taken.has(nameKey(name)); number++) name = `${slug}-${number}`;
  return name;
}

export async function createNote(context: Context, note: NewNote): Promise<Edited & { title: string }> {
  const title = cut(oneLine(redact(note.title)), MAX_TITLE_CHARS);
  if (title === "")
    throw new MementoError("bad-input", "The title is empty", "Say in a few words what the note holds.");
  const text = redact(note.text);
  await ensureVault(context);
  const content = compose(context, title, text, note);
  const folder = inVaultTerms(context.vault, note.folder ?? (isMementoVault(context) ? "notes" : "."));
  // The slow part of indexing runs before the lock, and the deciding check runs under it.
  await withFreshIndex(context, () => {});
  return editVault(context, async (writer) => {
    const notes = await withFreshIndex(context, indexedNames);
    const duplicate = notes.find((other) => titleKey(other.title) === titleKey(title));
    if (duplicate && !note.allowDuplicate)
      throw new MementoError(
        "conflict",
        `${duplicate.path} has that title already`,
        "Append to it, or pass --duplicate.",
      );
    const path = chosenPath(context.vault, `${folder || "."}/${freeName(title, notes)}.md`);
    writer.describe(`Add note: ${title}`);
    if (!writer.create(path, content)) throw new MementoError("conflict", `${path} exists already`, "Try again.");
    return { path, title, redacted: text !== note.text || redact(note.title) !== note.title };
  });
}
