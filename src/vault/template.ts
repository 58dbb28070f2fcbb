import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Context } from "../config/context.js";
import { listFolder, readRecord, realPath } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { heldBackIn } from "./held-back.js";
import { readHold } from "./hold-record.js";
import { VAULT_FORMAT, VAULT_MARKER } from "./identity.js";
import { addListItem } from "./sections.js";
import { OVERVIEWS, upgradeHome, upgradeView } from "./template-upgrades.js";
import { type VaultWriter, writeVault } from "./writer.js";

const templateText = (path: string): string => readFileSync(packagePath(`vault-template/${path}`), "utf8");
const markerText = (fields: object): string => `${JSON.stringify({ format: VAULT_FORMAT, ...fields })}\n`;

/** It names no note: only those of Memento's places that the user had not used. */
function heldField({ context }: VaultWriter): { free: string[] } | undefined {
  const hold = readHold(context);
  return hold && { free: hold.free };
}

function addReviewViews(writer: VaultWriter): void {
  const views = { "new.base": "New notes", "doubtful.base": "Doubtful notes", "conflicting.base": "Conflicting notes" };
  for (const [name, label] of Object.entries(views)) {
    writer.create(`views/${name}`, templateText(`views/${name}`));
    writer.update("Home.md", (text) =>
      text === undefined || text.includes(name) ? undefined : addListItem(text, "Review", `- [[${name}|${label}]]`),
    );
  }
}

function addOverviews(writer: VaultWriter): void {
  const isHeld = heldBackIn(writer.context);
  const views = listFolder(packagePath("vault-template/views")).map((name) => `views/${name}`);
  for (const path of views.filter((view) => !isHeld(view)))
    writer.update(path, (text) => text && upgradeView(text), "skip");
  for (const name of Object.keys(OVERVIEWS)) writer.create(`views/${name}`, templateText(`views/${name}`));
  if (!isHeld("Home.md")) writer.update("Home.md", (text) => text && upgradeHome(text), "skip");
}

/**
 * The template has gained these, in order. The marker counts those that a vault has had, so what the user deleted stays
 * deleted.
 */
const ADDITIONS = [addReviewViews, addOverviews];

function isInObsidianVault(folder: string): boolean {
  const parent = dirname(folder);
  return parent !== folder && (existsSync(join(parent, ".obsidian")) || isInObsidianVault(parent));
}

/** A file that is already in the new vault stays as it is. Inside an Obsidian vault, that one has the settings. */
export function copyTemplate(writer: VaultWriter): void {
  const template = packagePath("vault-template");
  const isNested = isInObsidianVault(realPath(writer.context.vault));
  for (const entry of readdirSync(template, { recursive: true, withFileTypes: true })) {
    const path = relative(template, join(entry.parentPath, entry.name));
    if (isNested && path.startsWith(".obsidian")) continue;
    // npm renames or drops a packed `.gitignore`.
    if (entry.isFile()) writer.create(path.replace(/^gitignore$/, ".gitignore"), templateText(path));
  }
  writer.create(
    VAULT_MARKER,
    markerText({ id: crypto.randomUUID(), additions: ADDITIONS.length, held: heldField(writer) }),
  );
}

const readMarker = (vault: string) => readRecord<{ additions?: number }>(join(vault, VAULT_MARKER), VAULT_FORMAT);

/** Has the marker say what this machine holds back. A marker that cannot be read stays as it is. */
export function markHold(writer: VaultWriter): void {
  const marker = readMarker(writer.context.vault);
  writer.describe("Record that the vault holds notes back");
  if (marker) writer.update(VAULT_MARKER, () => markerText({ ...marker, held: heldField(writer) }));
}

function missingFrom(vault: string): typeof ADDITIONS {
  const marker = readMarker(vault);
  return marker ? ADDITIONS.slice(marker.additions ?? 0) : [];
}

export const lacksAdditions = (vault: string): boolean => missingFrom(vault).length > 0;

/**
 * A vault from an earlier release gets what the template has gained since. If the result is true, the caller commits.
 */
export async function upgradeTemplate(context: Context): Promise<boolean> {
  const { vault } = context;
  if (!lacksAdditions(vault)) return false;
  return writeVault(context, (writer) => {
    writer.describe("Add the new views to the vault");
    for (const add of missingFrom(vault)) add(writer);
    return writer.update(VAULT_MARKER, () => markerText({ ...readMarker(vault), additions: ADDITIONS.length }));
  });
}
