import * as z from "zod";
import { count, entry, flag, list, oneOf, text } from "./values.js";

/** These back ends of memento-vault all ran on the user's machine. */
const LOCAL_BACKENDS = /^(?:auto|qmd|embedded|grep|sqlite)$/i;

const VAULT_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u;
const vaultName = () => text().refine((name) => VAULT_NAME.test(name), "expected a name of letters, digits, . _ and -");

const share = z.preprocess(
  (value) => (typeof value === "string" ? { path: value } : value),
  entry({ path: text(), name: vaultName().optional() }, "expected folders, or entries with path and name"),
);

const serverVault = z.preprocess(
  (value) => (typeof value === "object" ? value : { name: value }),
  entry({ name: vaultName(), recall: flag().default(false) }, "expected names, or entries with name and recall"),
);

export const postgresSettings = {
  search_backend: z
    .preprocess((value) => (LOCAL_BACKENDS.test(String(value)) ? "local" : value), oneOf(["local", "postgres"]))
    .default("local")
    .describe(
      "`local`, or `postgres` for the [server](sync.md#postgresql) in `MEMENTO_POSTGRES_URL`. It uploads nothing by itself.",
    ),
  postgres_share: list(share)
    .default([])
    .describe(
      "The folders to upload, for all who can log in to read. " +
        "Each goes by its folder's name, or is given as `{path: ~/memento, name: alice}`.",
    ),
  postgres_vaults: list(serverVault)
    .default([])
    .describe(
      "Vaults on the server to search, by name. Only one given as `{name: handbook, recall: true}` is also added to prompts.",
    ),
  postgres_archive: flag()
    .default(false)
    .describe("Upload your conversation archive, for your own searches from any machine."),
  postgres_deadline_ms: count()
    .default(300)
    .describe("How long a prompt waits for the server before the local index answers."),
  postgres_timeout_seconds: count(1).default(5).describe("How long a search waits for the server."),
};
