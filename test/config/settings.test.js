import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSettings } from "../../src/config/read-settings.js";
import { writeSetting } from "../../src/config/write-setting.js";
import { Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

test("a mistyped key or value is named with its line, and stops neither the other settings nor capture", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  box.write(
    box.settingsFile,
    "# mine\nexchange_treshold: 3\nfile_count_threshold: many\nllm_model: [broken\nexclude:\n\t- ~/clients\nauto_commit: yes\n",
  );

  const { stderr, stdout } = await box.run(["config", "get", "exclude"]);
  await box.endSession(cartSession());

  expect(stdout).toBe('["~/clients"]\n');
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/line 2: exchange_treshold is not a setting \(did you mean exchange_threshold\?\)$/),
    expect.stringMatching(/line 3: file_count_threshold: expected a whole number/),
    expect.stringMatching(/line 4: llm_model is not valid YAML/),
  ]);
  expect(box.notes()).toHaveLength(1);
});

test("set and unset change one setting's lines and no other byte", { tags: "quick" }, async () => {
  const box = new Sandbox();
  box.write(
    box.settingsFile,
    "\ufeff# mine\r\nexclude:\r\n  - a\r\n\r\n  - b\r\n\r\n# why\r\nllm_model:   opus # dear\r\nmystery: 1",
  );

  await box.json(["config", "set", "llm_model", "haiku"]);
  await box.json(["config", "unset", "exclude"]);
  await box.json(["config", "set", "daily_call_limit", "7"]);

  expect(box.read(box.settingsFile)).toBe(
    "\ufeff# mine\r\n\r\n# why\r\nllm_model: haiku # dear\r\nmystery: 1\r\ndaily_call_limit: 7\r\n",
  );
  expect((await box.run(["config", "explain", "llm_model"])).stdout).toMatch(
    /^llm_model: haiku\nThe model .*\nDefault: sonnet. Set in .*, line 4.\n$/,
  );
});

test.each([
  [["set", "daily_call_limit", "lots"], /daily_call_limit: expected a whole number/],
  [["set", "llm_backend", "gpt"], /expected one of auto, claude/],
  [["get", "exclud"], /did you mean exclude/],
  [["set", "exclude"], /needs a value/],
])("config %j fails in a line", async (args, message) => {
  const { code, stderr } = await new Sandbox().run(["config", ...args]);
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
});

test("a hook sees a changed setting at once", { tags: "quick" }, async () => {
  const box = new Sandbox({ exclude: ["/srv/shop-api"] });
  await box.endSession(cartSession());
  box.configure({ exclude: ["/srv/shop-web"] });
  await box.endSession(cartSession());
  expect(box.lines()).toHaveLength(1);
});

test("property: any text that is set is read back", { tags: "quick" }, () => {
  const file = join(new Sandbox().home, "memento.yml");
  fc.assert(
    fc.property(
      fc.string({ minLength: 1 }),
      fc.array(fc.string({ minLength: 1, unit: "grapheme" })),
      (model, exclude) => {
        writeSetting(file, "llm_model", model);
        writeSetting(file, "exclude", exclude);
        expect(readSettings([file])).toMatchObject({ settings: { llm_model: model, exclude }, problems: [] });
      },
    ),
  );
});

test.each(["exclude:\n  - ~/clients # work\n  - **/secret\n", "exclude: [~/clients, **/secret]\n"])(
  "a bare wildcard in %j excludes no less",
  async (text) => {
    const box = new Sandbox();
    const wanted = ["~/clients", "**/secret"];
    box.write(box.settingsFile, text);
    expect((await box.json(["config"])).exclude).toEqual(wanted);
    expect((await box.json(["config", "set", "exclude", "~/clients, **/secret"])).value).toEqual(wanted);
  },
);

test.each([
  ["exclude", "\n  - ~/clients\n  - ~/old: work\n  - true\n  - [~/tax]", ["~/clients", "~/tax"]],
  ["postgres_share", '\n  - ~/team\n  - {path: ~/memento, name: "a/b"}', [{ path: "~/team" }]],
  ["tag_aliases", " {k8s: kubernetes, js: [a, b]}", { k8s: "kubernetes" }],
])("one bad entry of %s is named, and the others apply", async (key, text, wanted) => {
  const box = new Sandbox();
  box.write(box.settingsFile, `${key}:${text}\n`);
  const { stdout, stderr } = await box.run(["config", "--json"]);
  expect(JSON.parse(stdout)[key]).toEqual(wanted);
  expect(stderr).toMatch(new RegExp(`line 1: ${key}: .*other entries apply`));
});
