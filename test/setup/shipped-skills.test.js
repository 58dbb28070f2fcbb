import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findFrontmatter } from "../../src/vault/frontmatter-block.js";
import { REPOSITORY } from "../support/sandbox.js";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const propertiesOf = (text) => parse(findFrontmatter(text).source);

test.each(["memento", "start-fresh", "continue-work", "inception", "memento-defrag"])(
  "/%s has approved the commands that it names, and no others",
  (name) => {
    const text = read(`skills/${name}/SKILL.md`);
    const properties = propertiesOf(text);
    const rules = properties["allowed-tools"].split(", ");
    const tools = text.match(/(?<=MCP tool `)\w+/g) ?? [];
    const approved = rules
      .filter((rule) => !rule.startsWith("mcp__"))
      .map((rule) => /^Bash\((.+?)(?: \*)?\)$/.exec(rule)[1]);
    const named = text.slice(findFrontmatter(text).bodyStart).match(/(?<=^|`)(?:memento|git) [^`\n]+/gm);

    expect(rules.filter((rule) => rule.startsWith("mcp__")).sort()).toEqual(
      tools.flatMap((tool) => [`mcp__memento__${tool}`, `mcp__plugin_memento_memento__${tool}`]).sort(),
    );
    expect(properties.name).toBe(name);
    expect(named.filter((command) => !approved.some((start) => command.startsWith(start)))).toEqual([]);
    expect(approved.filter((start) => !named.some((command) => command.startsWith(start)))).toEqual([]);
  },
);

test("the concierge has Bash alone, behind its gate", () => {
  expect(propertiesOf(read("agents/concierge.md"))).toMatchObject({
    tools: "Bash",
    hooks: {
      PreToolUse: [{ matcher: "Bash", hooks: [{ command: expect.stringContaining("memento hook concierge") }] }],
    },
  });
});
