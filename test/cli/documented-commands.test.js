import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { splitCode } from "../../src/vault/markdown-code.js";
import { filesUnder, REPOSITORY } from "../support/sandbox.js";

const program = buildProgram();
const flagsOf = (command) => ["--help", "-h", ...command.options.flatMap(({ long, short }) => [long, short])];
const commands = new Map(program.commands.map((command) => [command.name(), flagsOf(command)]));
const hooks = readdirSync(join(REPOSITORY, "src/hooks/events")).map((file) => file.replace(".ts", ""));

/** What is unknown in each `memento …` of `code`, up to the end of that command. */
function unknownIn(code) {
  const calls = code.replace(/"[^"\n]*"|'[^'\n]*'/g, "TEXT").matchAll(/(?<=^|[\s(])memento ([a-z-]+)([^\n|;&#)<>]*)/g);
  return [...calls].flatMap(([call, name, rest]) => {
    if (name.startsWith("-")) return flagsOf(program).includes(name) ? [] : [call];
    const flags = rest.match(/(?<=[\s[])--?[a-z][a-z-]*/g) ?? [];
    const event = name === "hook" ? /^ ([a-z][a-z-]*)/.exec(rest)?.[1] : undefined;
    const isKnown = commands.has(name) && flags.every((flag) => commands.get(name).includes(flag));
    return isKnown && (!event || hooks.includes(event)) ? [] : [call];
  });
}

/** Code and frontmatter. A span such as `ls --tag` names a command too. */
function unknownInPage(markdown) {
  const pieces = splitCode(markdown).filter(({ kind }) => kind !== "prose");
  const code = pieces.map(({ kind, text }) => {
    const inside = kind === "span" ? text.replace(/^`+|`+$/g, "") : text;
    return kind === "span" && commands.has(inside.split(" ")[0]) ? `memento ${inside}` : inside;
  });
  return [/^---\n.*?\n---/s.exec(markdown)?.[0].replace(/^description:.*/m, "") ?? "", ...code].flatMap(unknownIn);
}

const pages = ["skills", "agents", "docs", "vault-template"]
  .flatMap((folder) => filesUnder(join(REPOSITORY, folder)).map((file) => `${folder}/${file}`))
  .concat("README.md")
  .filter((path) => path.endsWith(".md") && existsSync(join(REPOSITORY, path)));

test("the check notices a wrong command, flag or hook", () => {
  const page = "`memento lst`, `ls --tga a`, `memento ls --tag a | sort -r`\n```\nmemento hook nope\n```";
  expect(unknownInPage(page)).toEqual(["memento lst", "memento ls --tga a", "memento hook nope"]);
});

test.each(pages)("every command and flag named in %s exists", (page) => {
  expect(unknownInPage(readFileSync(join(REPOSITORY, page), "utf8"))).toEqual([]);
});

test("so does every one in the help's examples", () => {
  const helps = [program, ...program.commands].map((command) => {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return help.split(/\nExamples?:\n/)[1] ?? "";
  });
  expect(helps.join("")).toContain("memento mv");
  expect(helps.flatMap(unknownIn)).toEqual([]);
});
