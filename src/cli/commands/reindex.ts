import { plural } from "../../core/text.js";
import { requireFolder, withFreshIndex } from "../../search/fresh-index.js";
import { discardIndex, readSummary } from "../../search/index-file.js";
import { embedVaults } from "../../search/semantic/keep-embedded.js";
import { shelfContexts } from "../../search/shelves.js";
import type { Invocation } from "../command.js";

export default async function reindex({ context, output }: Invocation): Promise<void> {
  requireFolder(context);
  const vaults: { vault: string; notes: number }[] = [];
  for (const each of shelfContexts(context, "search")) {
    discardIndex(each);
    vaults.push({ vault: each.vault, notes: await withFreshIndex(each, (database) => readSummary(database).notes) });
  }
  await embedVaults(context, output);
  output.result({ ...vaults[0], extra_vaults: vaults.slice(1) }, () =>
    vaults.map(({ vault, notes }) => `Indexed ${plural(notes, "file")} in ${vault}.`),
  );
}
