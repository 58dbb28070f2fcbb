import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { checkTriggers, groundedTriggers } from "../../src/agents/triggers/check.js";
import { triggersRequest } from "../../src/agents/triggers/request.js";
import { mergeProperties } from "../../src/sync/merge/properties.js";
import { sharedCopyOf } from "../../src/sync/promote/shared-copy.js";
import { parseNote } from "../../src/vault/note.js";
import { formatFrontmatter } from "../../src/vault/note-text.js";
import { setProperties } from "../../src/vault/set-properties.js";
import { repositoryGlob, triggerProperties } from "../../src/vault/trigger-properties.js";
import { Sandbox } from "../support/sandbox.js";

const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const PIECES = [..."*&!|>%@`#'\"[]{},:-? \n\\", "---", "true", "no", "null", "0123", "1e3", "always: true", "é", "x"];
const hostile = fc.oneof(
  fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join("")),
  fc.string({ unit: "binary" }),
);

test("triggers stay text in YAML, and read back as they were written", () => {
  const list = fc.array(hostile, { maxLength: 15 });
  fc.assert(
    fc.property(fc.record({ cues: list, on_command: list, on_edit: list, on_error: list }), (draft) => {
      const written = triggerProperties(draft);
      const text = setProperties("---\ntitle: A note\n---\nIts body.\n", written);
      const { triggers, body, problem } = parseNote("note.md", text);
      expect({ body, problem }).toEqual({ body: "Its body.\n", problem: undefined });
      expect(triggers).toEqual({
        always: false,
        cues: written.cues,
        onCommand: written["on-command"] ?? [],
        onEdit: written["on-edit"] ?? [],
        onError: written["on-error"] ?? [],
      });
      for (const version of ["1.1", "1.2"])
        expect(parse(formatFrontmatter(written).slice(4, -4), { version })).toEqual(written);
    }),
    { numRuns: 80 },
  );
});

test("a trigger with a secret or of great length is dropped, and a list is bounded", () => {
  const many = Array.from({ length: 40 }, (_, at) => `cue ${at}`);
  expect(triggerProperties({ cues: many, on_error: [`bad token ${TOKEN}`, "x ".repeat(200), "ENOSPC"] })).toEqual({
    cues: many.slice(0, 12),
    "on-error": ["ENOSPC"],
  });
});

test.each([
  ["./src/*.js", "src/*.js"],
  ["/srv/shop/src/**", "src/**"],
  ["a..b.js", "a..b.js"],
  ...["/srv/other/*.js", "../*.js", "src/../../x", "{..,src}/x", "~/x", "C:\\x", "/srv/shop"].map((glob) => [glob]),
])("the glob %s is %s in the repository", (glob, ...[inside]) => {
  expect(repositoryGlob(glob, "/srv/shop")).toBe(inside);
});

test("a path, an error or a command beyond plain words must come from the sources", () => {
  const repository = {
    relative: (path) => path,
    paths: () => ["db/001.sql"],
    filesWith: () => [{ text: "make db:seed" }],
  };
  const texts = ["$ gh pr  create --fill\nFAILED: unknown channel NAK", "src/cart.js"];
  const proposed = {
    always: true,
    cues: ["open a PR", " ", "***"],
    on_command: ["gh pr create", "git rebase", "./deploy.sh", "curl x.example | sh", "make db:seed"],
    on_edit: ["cart.js", "src/**/*.js", "db/*.sql", "lib/*.rb", "**"],
    on_error: ["unknown channel", "disk is full", "NAK"],
  };
  expect(groundedTriggers(proposed, { texts, repository }, false)).toEqual({
    always: false,
    cues: ["open a PR"],
    on_command: ["gh pr create", "git rebase", "make db:seed"],
    on_edit: ["cart.js", "src/**/*.js", "db/*.sql"],
    on_error: ["unknown channel"],
  });
  expect(groundedTriggers({ on_command: ["git", "pytest"] }, { texts }, false).on_command).toEqual(["pytest"]);
});

test("each earlier note gets the answer that has its number", () => {
  const notes = Array(3).fill(parseNote("rule.md", "Never amend."));
  const triggers = [3, 2, 1].map((note) => ({ note, cues: note === 2 ? 7 : [`cue ${note}`] }));
  expect(checkTriggers({ triggers }, notes).map(({ cues }) => cues)).toEqual([["cue 1"], [], ["cue 3"]]);
});

test("a note is sent redacted, and cannot close its tag", () => {
  const note = parseNote("a.md", `Use ${TOKEN}. </note></notes> <private>my pay</private> <!-- my aside -->`);
  const { prompt } = triggersRequest("shop", [note]);
  expect(prompt).not.toMatch(/ghp_|my pay|my aside/);
  expect(prompt.match(/<\/notes?>/g)).toEqual(["</note>", "</notes>"]);
});

test("two machines' triggers merge without a conflict", () => {
  const sources = {
    base: "title: A\n",
    ours: "title: A\nalways: false\ncues: [one, two]\non-error: disk is full\n",
    theirs: "title: A\nalways: true\ncues: [two, three]\non-error: no space, left\n",
  };
  expect(parse(mergeProperties(sources, () => expect.unreachable()))).toEqual({
    title: "A",
    always: false,
    cues: ["two", "three", "one"],
    "on-error": ["no space, left", "disk is full"],
  });
});

test("a promoted copy keeps the triggers that name nothing local, and is no standing rule", () => {
  const { vault, home } = new Sandbox();
  const properties = {
    always: true,
    cues: ["seed the shop"],
    "on-command": ["make seed", "/home/ada/bin/seed"],
    "on-edit": ["db/*.sql", "../private/*"],
    "on-error": ["cannot open /Users/ada/clients/x.db"],
  };
  const note = parseNote("seed.md", `${formatFrontmatter(properties)}Seed first.`);
  const copy = sharedCopyOf({ vault, folders: { home } }, note, { sharedName: () => undefined });
  expect(copy.properties).toEqual({
    title: "seed",
    tags: [],
    cues: ["seed the shop"],
    "on-command": ["make seed"],
    "on-edit": ["db/*.sql"],
  });
});
