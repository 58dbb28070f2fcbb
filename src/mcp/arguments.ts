import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import { isObject, parseJsonObject } from "../core/files.js";

/* Some clients send every argument as text, and null for one that is left out. */

export type Shape = Record<string, z.ZodType>;

/** The value is converted as the schema wants it, or else stays as it came, so that the error names what was sent. */
function asWanted(schema: z.ZodType, value: unknown): unknown {
  if (value === null) return undefined;
  if (typeof value !== "string" || schema.safeParse(value).success) return value;
  if (/^\s*(?:null)?\s*$/.test(value)) return undefined;
  const parsed = parseJsonObject(`{"value":${value}}`)?.value;
  if (parsed !== undefined && (Array.isArray(parsed) || !schema.safeParse([value]).success)) return parsed;
  return !value.trimStart().startsWith("[") && schema.safeParse([value]).success ? [value] : value;
}

/** A tool call's arguments are converted to the types of `shapes`. The schemas that clients are shown stay strict. */
export function withTypedArguments(message: JSONRPCMessage, shapes: Map<unknown, Shape>): JSONRPCMessage {
  if (!("method" in message) || message.method !== "tools/call" || !message.params) return message;
  const shape = shapes.get(message.params.name);
  const sent = message.params.arguments ?? {};
  const given = typeof sent === "string" ? parseJsonObject(sent) : sent;
  if (!shape || !isObject(given)) return message;
  const typed = Object.entries(shape).map(([name, schema]) => [name, asWanted(schema, given[name])]);
  const kept = Object.fromEntries(typed.filter(([, value]) => value !== undefined));
  return { ...message, params: { ...message.params, arguments: kept } };
}
