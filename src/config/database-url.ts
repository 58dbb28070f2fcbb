import type { Environment } from "./folders.js";

export const URL_VARIABLE = "MEMENTO_POSTGRES_URL";

/** For a program that we start, and that has no use for the database's password. */
export const withoutDatabaseUrl = (env: Environment): Environment => ({ ...env, [URL_VARIABLE]: undefined });
