import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { statOf } from "../../core/files.js";
import { plural } from "../../core/text.js";
import { nameTaken, ownCopy, unwantedCopies } from "../../postgres/copies.js";
import { knownMachine } from "../../postgres/machine.js";
import { positionOf } from "../../postgres/position.js";
import { publish } from "../../postgres/publish.js";
import { hasNotesOf, hasVectorsOf } from "../../postgres/revisions.js";
import { SCHEMA_VERSION } from "../../postgres/schema.js";
import { serverOf } from "../../postgres/server.js";
import { isServerUnused, type Share, sharesOf, usesPostgres } from "../../postgres/settings.js";
import type { Sql } from "../../postgres/sql.js";
import { pgvectorVersion } from "../../postgres/vector-tables.js";
import { pendingWithdrawals } from "../../postgres/withdrawals.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { readSummary } from "../../search/index-file.js";
import { isSemanticOn } from "../../semantic/locations.js";
import type { Finding } from "./finding.js";

const mendable = (context: Context, level: Finding["level"], detail: string): Finding => ({
  level,
  detail,
  mend: "Run `memento reindex`.",
  fix: () => publish(context, { until: Infinity, waits: true }),
});

async function readServer(sql: Sql, context: Context) {
  const [about] = await sql<{ version: string; sessions: number }>(
    `SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
       (SELECT count(about)::integer FROM memento.sessions WHERE machine = $1) AS sessions`,
    knownMachine(context.folders) ?? "",
  );
  const vaults = await sql<{ name: string; identity: string }>(
    "SELECT name, identity FROM memento.vaults ORDER BY name",
  );
  return { ...about, vaults, pgvector: await pgvectorVersion(sql), unwanted: await unwantedCopies(sql, context) };
}

async function examineShare(context: Context, share: Share, takenBy: string | undefined): Promise<Finding> {
  const shared = { ...context, vault: share.vault };
  const folder = shortenPath(share.vault, context.folders.home);
  if (!statOf(share.vault)?.isDirectory())
    return { level: "problem", detail: `There is no folder ${folder} to share.`, mend: "Correct postgres_share." };
  const copy = await serverOf(context).read((sql) => ownCopy(sql, context, share));
  if (!copy && takenBy && takenBy !== (await positionOf(shared, knownMachine(context.folders) ?? "")).identity) {
    const { message, hint } = nameTaken(share);
    return { level: "problem", detail: `${message}.`, mend: hint };
  }
  return withFreshIndex(shared, (index) =>
    hasNotesOf(copy, index) && hasVectorsOf(copy, shared)
      ? { level: "ok", detail: `${folder} is shared as "${share.name}": ${plural(readSummary(index).notes, "file")}` }
      : mendable(context, "note", `"${share.name}" on the server is behind ${folder}.`),
  );
}

/** Switching the back end off removes nothing from the server. */
async function frozenCopies(context: Context): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const share of sharesOf(context)) {
    if (!(await serverOf(context).read((sql) => ownCopy(sql, context, share)))) continue;
    findings.push({
      level: "note",
      detail: `The server still has "${share.name}", which is not updated while search_backend is local.`,
      mend: "To remove it, take it off postgres_share and run `memento reindex`.",
    });
  }
  return findings;
}

/** The check throws whatever keeps the server from answering. */
export async function checkDatabaseServer(context: Context): Promise<Finding[]> {
  const { settings, folders } = context;
  const {
    version,
    sessions = 0,
    vaults,
    pgvector,
    unwanted,
  } = await serverOf(context).read((sql) => readServer(sql, context));
  const leftovers = [
    ...unwanted.map(({ name }) => `a copy of "${name}" that is no longer shared`),
    ...(pendingWithdrawals(folders).length > 0 ? ["what you have forgotten"] : []),
    ...(sessions > 0 && !settings.postgres_archive ? ["your conversations"] : []),
  ].map((what) => mendable(context, "problem", `The server still has ${what}.`));
  if (!usesPostgres(context)) return [...leftovers, ...(await frozenCopies(context))];

  const names = vaults.map(({ name }) => name);
  const parts = [
    `PostgreSQL ${version}`,
    pgvector ? `pgvector ${pgvector}` : "no pgvector",
    `schema ${SCHEMA_VERSION}`,
  ];
  const findings: Finding[] = [
    { level: "ok", detail: `${parts.join(", ")}; vaults: ${names.join(", ") || "none"}` },
    ...leftovers,
  ];
  if (!pgvector && isSemanticOn(context)) {
    const mend = "Have an administrator run `CREATE EXTENSION vector` in the database.";
    findings.push({ level: "problem", detail: "Semantic search needs pgvector.", mend });
  }
  for (const share of sharesOf(context))
    findings.push(await examineShare(context, share, vaults.find(({ name }) => name === share.name)?.identity));
  for (const { name } of settings.postgres_vaults.filter(({ name }) => !names.includes(name)))
    findings.push({ level: "problem", detail: `The server has no vault "${name}".`, mend: "Correct postgres_vaults." });
  if (settings.postgres_archive)
    findings.push({ level: "ok", detail: `${plural(sessions, "session")} of this machine uploaded, for you alone` });
  if (isServerUnused(context))
    findings.push({
      level: "note",
      detail: "Nothing is shared, and no vault there is searched.",
      mend: "Set postgres_share or postgres_vaults.",
    });
  return findings;
}
