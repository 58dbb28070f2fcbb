import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp-client.js";
import { REPOSITORY } from "../support/sandbox.js";

/**
 * Every field of a JSON value as a line, such as `notes[].path: string`. A later release must give each line again.
 * A null says only that the field is there.
 */
export function fieldsOf(value, path) {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [path];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  return [path, ...Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`))];
}

async function commandLines(box) {
  const help = async (...args) => (await box.run([...args, "--help"])).stdout.split(/\nExamples?:/)[0];
  const names = [...(await help()).matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  const pages = await Promise.all(names.map(async (name) => [name, name === "hook" ? "" : await help(name)]));
  return pages.flatMap(([name, page]) => [
    `command ${name}`,
    ...[...page.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( [<[])?/gm)].flatMap(([, short, long, takesValue]) => [
      `flag ${name} ${long}${takesValue ? " VALUE" : ""}`,
      ...(short ? [`flag ${name} ${short}`] : []),
    ]),
  ]);
}

/** An argument that was optional stays so, and one that was required may become optional. */
async function toolLines(box) {
  const { tools } = await (await connect(box)).client.listTools();
  return tools.flatMap(({ name, annotations, inputSchema: { properties = {}, required = [] } }) => [
    `tool ${name}`,
    ...(annotations?.readOnlyHint ? [`tool ${name} only reads`] : []),
    ...Object.entries(properties).flatMap(([argument, schema]) => [
      `tool ${name} takes ${argument}: ${schema.type}`,
      ...(schema.enum ?? []).map((choice) => `tool ${name} takes ${argument} = ${choice}`),
      ...(required.includes(argument) ? [] : [`tool ${name} can do without ${argument}`]),
    ]),
  ]);
}

function packageLines() {
  const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
  const { name, bin, exports } = JSON.parse(read("package.json"));
  const declarations = read("dist/types/library/types.d.ts") + read("dist/types/core/errors.d.ts");
  const codes = /type ErrorCode = (.*)/.exec(declarations)[1].match(/[\w-]+/g);
  return [
    `package ${name}`,
    ...Object.keys(bin).map((program) => `program ${program}`),
    ...Object.keys(exports).map((entry) => `package entry ${entry}`),
    ...[...declarations.matchAll(/^export interface (\w+)/gm)].map(([, type]) => `type ${type}`),
    ...codes.map((code) => `error code ${code}`),
  ];
}

/** The commands, flags, settings, MCP tools and types that the built product declares, a line each. */
export async function declaredSurface(box) {
  return [
    ...(await commandLines(box)),
    ...fieldsOf(await box.json(["config"]), "config"),
    ...(await toolLines(box)),
    ...packageLines(),
  ];
}
