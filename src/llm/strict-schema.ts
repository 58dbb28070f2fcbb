import * as z from "zod";
import { isObject } from "../core/files.js";

type Schema = z.core.JSONSchema.JSONSchema;

/** OpenAI refuses a whole request for a keyword that it does not know. The caller checks the answer in full anyway. */
const UNDERSTOOD = ["type", "description", "enum", "const", "pattern", "minimum", "maximum", "minItems", "maxItems"];

const isSchema = (value: unknown): value is Schema => isObject(value);
const choicesOf = (schema: Schema): Schema[] | undefined => schema.anyOf ?? schema.oneOf;
const fieldsOf = (schema: Schema): [string, Schema][] =>
  Object.entries(schema.properties ?? {}).flatMap(([name, field]) => (isSchema(field) ? [[name, field]] : []));

function strict(schema: Schema): Schema {
  const result: Schema = Object.fromEntries(Object.entries(schema).filter(([word]) => UNDERSTOOD.includes(word)));
  if (choicesOf(schema)) result.anyOf = choicesOf(schema)?.map(strict);
  if (isSchema(schema.items)) result.items = strict(schema.items);
  if (schema.type !== "object") return result;
  const fields = fieldsOf(schema).map(([name, field]): [string, Schema] => [
    name,
    schema.required?.includes(name) ? strict(field) : { anyOf: [strict(field), { type: "null" }] },
  ]);
  const required = fields.map(([name]) => name);
  return { ...result, properties: Object.fromEntries(fields), required, additionalProperties: false };
}

function loosened(value: unknown, schema: Schema): unknown {
  const { items } = schema;
  const chosen = (choicesOf(schema) ?? []).reduce(loosened, value);
  if (Array.isArray(chosen)) return isSchema(items) ? chosen.map((item) => loosened(item, items)) : chosen;
  if (!isObject(chosen)) return chosen;
  const result = { ...chosen };
  for (const [name, field] of fieldsOf(schema).filter(([name]) => name in result)) {
    if (result[name] === null && !schema.required?.includes(name)) delete result[name];
    else result[name] = loosened(result[name], field);
  }
  return result;
}

/** By OpenAI's strict rules, every object is closed and every field required, so an optional one may be null. */
export const strictSchema = (schema: z.ZodType): Schema => strict(z.toJSONSchema(schema));

/** An answer to `strictSchema` has a null for each field left out. Those nulls are removed. */
export const withoutPlaceholders = (answer: unknown, schema: z.ZodType): unknown =>
  loosened(answer, z.toJSONSchema(schema));
