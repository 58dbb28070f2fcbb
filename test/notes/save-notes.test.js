import { mkdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import fc from "fast-check";
import matter from "gray-matter";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { oneLine } from "../../src/core/text.js";
import { saveNotes } from "../../src/notes/save-notes.js";
import { asBodyText, asInlineText } from "../../src/vault/plain-text.js";
import { Sandbox } from "../support/sandbox.js";

// @module-tag slow

const TITLES = [
  "Fix: round per line",
  '"Exactly once" is a myth',
  "a/b\\c",
  "../../x",
  "结账页面需要预加载字体",
  "🚀",
  "long ".repeat(60),
  "語".repeat(300),
  ".hidden",
  "-rf",
  "CON",
  "null",
  "yes",
  "12:30",
  "2026-01-01",
  "0123",
  "[[link]]",
  "# not a comment",
  "a\nb: c\n---",
  "*star",
  "Same",
  "same",
  "e\u0301",
  "\u00e9",
  "Home",
  "shop-api",
];
const project = { name: "shop-api", root: "/srv/shop-api", checkout: "abc" };

async function emptyVault() {
  const box = new Sandbox({ auto_commit: false });
  box.write("Home.md", "");
  const context = await loadContext(box.env);
  return { box, save: (drafts) => saveNotes(context, drafts, { source: "manual", project }) };
}

function expectPortable(box, titles) {
  const notes = box.notes();
  expect(notes.map(({ title }) => title).sort()).toEqual(titles.map((title) => oneLine(title) || "Untitled").sort());
  // gray-matter reads YAML 1.1, and the sandbox YAML 1.2.
  for (const { text, title } of notes) expect(matter(text).data.title).toBe(title);
  const names = notes.map(({ path }) => basename(path));
  for (const name of names) {
    expect(name).toMatch(/^(?!con\.|home\.|shop-api\.)[\p{L}\p{N}][\p{L}\p{N}\p{M}-]*\.md$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(200);
  }
  expect(new Set(names.map((name) => name.normalize().toLowerCase())).size).toBe(titles.length);
}

test("awkward titles give valid YAML and portable, distinct names", { tags: "quick" }, async () => {
  const { box, save } = await emptyVault();
  await save(TITLES.map((title, index) => ({ title, body: `Point ${index}` })));
  expectPortable(box, TITLES);
});

test("property: so does any title, and saving again adds nothing", async () => {
  const { box, save } = await emptyVault();
  const title = fc.oneof(
    fc.string({ unit: "binary", minLength: 1 }),
    fc.string({ minLength: 1 }),
    fc.constantFrom(...TITLES),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(title, { minLength: 1, maxLength: 4 }), fc.string(), async (titles, odd) => {
      rmSync(box.vault, { recursive: true });
      mkdirSync(box.vault);
      box.write("Home.md", "");
      const drafts = titles.map((text, index) => ({
        title: text,
        body: `Point ${index} ${odd}`,
        tags: [odd],
        files: [odd],
        validity_context: odd,
      }));
      await save(drafts);
      await save(drafts);
      expectPortable(box, titles);
    }),
    { numRuns: 60 },
  );
});

test("links point only at notes that exist, and the project links back", { tags: "quick" }, async () => {
  const { box, save } = await emptyVault();
  box.write("notes/old-rule.md", "Old");
  await save([
    {
      title: "First",
      body: "See [[old-rule]], [[ghost]] and `[[code]]`.",
      related: ["ghost", "Second one", "First"],
      supersedes: "[[Old-Rule]]",
    },
    {
      title: "Second one",
      body: "B",
      supersedes: "ghost",
      tags: ["Node.js", "C++", "two words", "404"],
      files: ["/srv/shop-api/a.js", "/etc/passwd", "../x"],
    },
  ]);

  const [first, second] = ["first", "second-one"].map((name) => box.read(`notes/${name}.md`));
  expect(first).toContain('supersedes: "[[old-rule]]"');
  expect(first).toContain(
    "See [[old-rule]], \\[\\[ghost]] and `[[code]]`.\n\n## Related\n\n- [[old-rule]]\n- [[second-one]]\n- [[shop-api]]\n",
  );
  expect(matter(second).data).toMatchObject({ tags: ["nodejs", "cpp", "two-words", "n404"], files: ["a.js"] });
  expect(second).not.toContain("ghost");
  expect(box.read("projects/shop-api.md")).toContain("## Notes\n\n- [[first]]\n- [[second-one]]\n\n## Sessions");
});

const markdown = new MarkdownIt({ html: true });
const hostile = fc
  .array(
    fc.constantFrom(
      "<img src=x>",
      "<!--",
      "![a](http://x/y)",
      "![[a]]",
      "[[a]]",
      "[a](javascript:x)",
      "# ",
      "## H",
      "\n",
      "\n\n",
      "===",
      "`",
      "``",
      "```",
      "~~~",
      "\\",
      "!",
      "[",
      "]",
      "- ",
      "1. ",
      "> ",
      "  ",
      "    ",
      "a",
      "<",
      "b>",
      "|",
      "\n-|-\n",
      "\t",
    ),
    { maxLength: 14 },
  )
  .map((pieces) => pieces.join(""));
const tokensOf = (text) => markdown.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);

test("property: a prompt in a log line is one line of plain text", { tags: "quick" }, () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const line = `- 10:00 x ${asInlineText(text)} → end`;
      expect(
        tokensOf(line).filter(({ type }) => !/^(bullet_list|list_item|paragraph|inline|text|s_)/.test(type)),
      ).toEqual([]);
      expect(line).not.toMatch(/\n|\[\[/);
    }),
    { numRuns: 2000 },
  );
});

test("property: a body brings no HTML, image or heading, and leaves the sections after it whole", {
  tags: "quick",
}, () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const types = tokensOf(`${asBodyText(text)}\n\n## Evidence\n`).map(({ type }) => type);
      expect(types.filter((type) => /html|image|heading_open/.test(type))).toEqual(["heading_open"]);
      expect(types.at(-1)).toBe("heading_close");
    }),
    { numRuns: 5000 },
  );
});

test("code stays as it is, unless a plugin would run it", { tags: "quick" }, () => {
  const code = "- `first`\n\nUse `a<b>` here:\n\n```html\n<p>[[x]]</p>\n# y\n```";
  expect(asBodyText(code)).toBe(code);
  expect(asBodyText("```dataviewjs\nrun()\n```")).toBe("```text\nrun()\n```");
});
