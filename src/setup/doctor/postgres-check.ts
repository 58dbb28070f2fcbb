import { hasServerWork } from "../../postgres/machine.js";
import type { Check } from "./finding.js";

export const checkPostgres: Check = async (context) => {
  const { settings } = context;
  const isWanted = settings.postgres_share.length + settings.postgres_vaults.length > 0 || settings.postgres_archive;
  if (hasServerWork(context)) {
    const { checkDatabaseServer } = await import("./postgres-findings.js");
    return checkDatabaseServer(context);
  }
  if (!isWanted) return [];
  const mend = "Run `memento config set search_backend postgres`.";
  return [{ level: "note", detail: "The postgres_ settings have no effect while search_backend is local.", mend }];
};
