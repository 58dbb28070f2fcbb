import type { Context } from "../config/context.js";
import { withReadableDatabase } from "../config/read-only-home.js";
import { statOf } from "../core/files.js";
import { isDamage } from "../search/index-file.js";
import { runtimeFolder } from "./locations.js";
import { loadRuntime } from "./runtime.js";
import { discardStore, openStore, storePath } from "./vector-store.js";
import { VectorTable } from "./vector-table.js";

const open = new Map<string, { table: VectorTable; identity: string }>();

/** `use` gets the vectors of `context.vault`, which stay in memory while the process lives. */
export async function withTable<T>(context: Context, use: (table: VectorTable) => Promise<T>): Promise<T> {
  const path = storePath(context);
  const identify = (): string => `${statOf(path)?.ino} ${context.settings.semantic_model}`;
  let kept = open.get(path);
  if (kept?.identity !== identify()) {
    open.delete(path);
    kept?.table.store.close();
    kept = {
      table: new VectorTable(
        loadRuntime(runtimeFolder(context.folders)),
        withReadableDatabase(context, path, openStore),
      ),
      identity: identify(),
    };
    open.set(path, kept);
  }
  try {
    return await use(kept.table);
  } catch (error) {
    // The store is rebuilt in the background. The index may be the damaged one, but that has its own repair.
    if (isDamage(error)) discardStore(context);
    throw error;
  }
}
