import type { Context } from "../config/context.js";
import { isSyncCopy } from "../vault/conflict-copies.js";
import { exclusionTest, isTemplate, readEditorSettings } from "../vault/editor-settings.js";
import { heldBackIn, holdRecipe } from "../vault/held-back.js";

/* A withheld file is found by a person's search, and is never injected, shown to a model or uploaded. */

export type WithheldReason = "held-back" | "excluded" | "template" | "sync-copy";

/** Only these rules and the notes themselves decide what is withheld. The index is rebuilt when the rules change. */
export const withholdingRules = (context: Context): unknown => [readEditorSettings(context.vault), holdRecipe(context)];

/** The returned function says why a file of the vault is withheld, or gives undefined if it is not. */
export function withholding(context: Context): (path: string) => WithheldReason | undefined {
  const { vault } = context;
  const settings = readEditorSettings(vault);
  const isExcluded = exclusionTest(settings);
  const isHeldBack = heldBackIn(context);
  return (path) => {
    if (isExcluded(path)) return "excluded";
    if (isTemplate(settings, path)) return "template";
    if (isSyncCopy(vault, path)) return "sync-copy";
    return isHeldBack(path) ? "held-back" : undefined;
  };
}
