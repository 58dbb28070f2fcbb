import * as z from "zod";
import { isObject } from "../../core/files.js";

const SPELLINGS: Record<string, boolean> = { yes: true, on: true, true: true, no: false, off: false, false: false };

/** memento-vault read YAML 1.1, where `yes` and `off` are switches too. */
export const flag = () =>
  z.preprocess(
    (value) => (typeof value === "string" ? (SPELLINGS[value.toLowerCase()] ?? value) : value),
    z.boolean("expected true or false"),
  );

const unquoteNumber = (value: unknown): unknown =>
  typeof value === "string" && /^\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : value;

export const count = (least = 0) => {
  const expected = `expected a whole number, ${least} or more`;
  return z.preprocess(unquoteNumber, z.int(expected).min(least, expected));
};

export const amount = () => {
  const expected = "expected a number, 0 or more";
  return z.preprocess(unquoteNumber, z.number(expected).min(0, expected));
};

export const text = () =>
  z.preprocess(
    (value) => (typeof value === "number" ? String(value) : value),
    z.string("expected text").min(1, "expected text"),
  );

/** One item needs no brackets. */
export const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value.filter((entry) => entry !== null) : [value]), z.array(item));

export const pattern = () =>
  text().refine((source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return false;
    }
  }, "expected a regular expression");

export const oneOf = <const Options extends readonly [string, ...string[]]>(options: Options) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase().replace(/[ _]/g, "-") : value),
    z.enum(options, `expected one of ${options.join(", ")}`),
  );

/** The keys of an entry in a list are spelled as freely as those of the file. */
export const entry = <Shape extends z.ZodRawShape>(shape: Shape, expected: string) =>
  z.preprocess(
    (value) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase().replaceAll("-", "_"), item]))
        : value,
    z.object(shape, expected),
  );
