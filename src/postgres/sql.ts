import { createHash } from "node:crypto";

/** The statement runs in the open transaction, with `$1` and so on for the values. */
export type Sql = <Row = Record<string, unknown>>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** PostgreSQL's text can hold neither a NUL nor half a character. */
export const storable = (text: string): string => text.toWellFormed().replaceAll("\0", "");

/** Many rows become one value, for `json_to_recordset`. */
export const asJson = (rows: unknown): string =>
  JSON.stringify(rows, (_key, value) => (typeof value === "string" ? storable(value) : value));

/** A digest names what must be recognised on the server, but not read there. */
export const digestOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 22);

export function* batchesOf<T>(items: T[], size: number): Generator<T[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}
