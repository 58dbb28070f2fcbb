import type { Context } from "../../config/context.js";
import { describeError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import { hasServerWork } from "../../postgres/machine.js";
import { NOTHING_SHARED, sharesOf, usesPostgres } from "../../postgres/settings.js";
import { requireFolder, withFreshIndex } from "../../search/fresh-index.js";
import { discardIndex, readSummary } from "../../search/index-file.js";
import { vaultContexts } from "../../search/indexed-vaults.js";
import { embedVaults } from "../../semantic/keep-embedded.js";
import { hasVault } from "../../vault/presence.js";
import type { Invocation } from "../command.js";
import type { Output } from "../output.js";

async function rebuildOnServer(context: Context, output: Output) {
  if (!hasServerWork(context)) return undefined;
  const { publish } = await import("../../postgres/publish.js");
  return publish(context, { until: Infinity, waits: true, isRebuild: true, onProgress: output.progress.bind(output) });
}

function whyNotUploaded(context: Context): string[] {
  const shares = sharesOf(context);
  if (shares.length === 0 && !context.settings.postgres_archive) return [NOTHING_SHARED];
  return shares
    .filter(({ vault }) => !hasVault({ ...context, vault }))
    .map(({ vault }) => `There is no folder ${vault} to upload. Correct postgres_share.`);
}

export default async function reindex({ context, output }: Invocation): Promise<void> {
  requireFolder(context);
  const vaults: { vault: string; notes: number }[] = [];
  for (const each of vaultContexts(context, "search")) {
    discardIndex(each);
    vaults.push({ vault: each.vault, notes: await withFreshIndex(each, (database) => readSummary(database).notes) });
  }
  await embedVaults(context, output);
  const postgres = await rebuildOnServer(context, output).catch((error) => output.fail(describeError(error)));
  output.result({ ...vaults[0], extra_vaults: vaults.slice(1), postgres }, () => [
    ...vaults.map(({ vault, notes }) => `Indexed ${plural(notes, "file")} in ${vault}.`),
    ...(postgres?.removed ?? []).map((name) => `Removed a copy of "${name}" from PostgreSQL.`),
    ...(postgres?.shared ?? []).map(
      ({ name, notes }) => `Uploaded ${plural(notes, "file")} to PostgreSQL as "${name}".`,
    ),
    postgres?.archive === true && "Uploaded your conversation archive.",
  ]);
  if (postgres && usesPostgres(context)) for (const line of whyNotUploaded(context)) output.note(line);
}
