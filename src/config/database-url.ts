import type { Environment } from "./folders.js";

export const URL_VARIABLE = "MEMENTO_POSTGRES_URL";

/** A program that we start gets this environment when it has no use for the database's password. */
export const withoutDatabaseUrl = (env: Environment): Environment => ({ ...env, [URL_VARIABLE]: undefined });
