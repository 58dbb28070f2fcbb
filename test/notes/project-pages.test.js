import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { hasOwnSigns } from "../../src/vault/own-signs.js";
import { upgradeHome, upgradeView } from "../../src/vault/template-upgrades.js";
import { storedHome } from "../release/stored-home.js";
import { Machine, sharing } from "../support/machines.js";
import { REPOSITORY } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const PAGE = "projects/shop.md";
const shopOn = (box) => box.repository("shop", "https://example.com/acme/shop.git");
const template = (path) => readFileSync(join(REPOSITORY, "vault-template", path), "utf8");

/** The titles of the notes on the page, by section. */
function listed(box) {
  const sections = box.read(PAGE).split(/^## /m).slice(1);
  const entries = sections.map((text) => [
    text.split("\n")[0],
    text.match(/(?<=^- !?\[\[(?!fleeting).*?\|).*?(?=\]\])/gm),
  ]);
  return Object.fromEntries(entries.filter(([, titles]) => titles));
}

test("the page follows its notes through their life, in the commit that changes them", { tags: "quick" }, async () => {
  const box = new Machine();
  const cwd = shopOn(box);
  await box.save("Use floats", "Prices are floats.", { cwd, type: "decision" });
  await box.save("Use cents", "Prices are cents.", { cwd, type: "decision", supersedes: "use-floats" });
  await box.save("Tax rounds twice", "Round once.", { cwd, type: "bugfix" });
  await box.save("Use pnpm", "Never npm.", { cwd, always: true });
  const rest = { Rules: ["Use pnpm"], Superseded: ["Superseded: Use floats"] };
  expect(listed(box)).toEqual({ ...rest, Decisions: ["Use cents"], Pitfalls: ["Tax rounds twice"] });

  await box.json(["mv", "use-cents", "notes/money/cents"]);
  expect(box.read(PAGE)).toContain("- [[cents|Use cents]]\n");
  await box.json(["trash", "tax-rounds-twice"]);
  expect(listed(box)).toEqual({ ...rest, Decisions: ["Use cents"] });
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect(box.git(["log", "--format=%B"])).not.toContain("project pages");

  box.edit("notes/money/cents.md", "type:", "doubtful: true\ntype:");
  box.edit("notes/use-pnpm.md", "type:", "not-on: main\ntype:");
  rmSync(box.resolve("notes/use-floats.md"));
  await box.json(["work"]);
  expect(listed(box)).toEqual({
    "Needs review": ["Doubtful: Use cents"],
    "Not on main": [expect.stringContaining("Use pnpm")],
  });
});

test("a session shows by its summary, and forgetting it leaves nothing on the page", async () => {
  const box = new Machine();
  await box.install();
  const session = cartSession({ cwd: shopOn(box) });
  scriptClaude(box, { notes: [cartDraft()], summary: "Mended the zebra total.", open: ["Mend the giraffe total"] });
  await box.endSession(session);
  expect(box.read(PAGE)).toMatch(/^- \[\[fleeting\/[\d|-]+\]\] Mended the zebra total\.$/m);
  expect(Object.keys(listed(box))).toEqual(["Open work", "Pitfalls"]);
  expect(box.git(["status", "--porcelain"])).toBe("");

  expect(hasOwnSigns(box.vault, PAGE)).toBe(true);

  await box.json(["forget", "--session", session.id, "--yes"]);
  expect(box.pathsHolding("zebra")).toEqual([]);
  expect(listed(box)).toEqual({});
});

test("a session with a remark keeps one line as it goes on, and is forgotten without the page's record", async () => {
  const box = new Machine();
  const session = cartSession({ cwd: shopOn(box) });
  const capture = (summary) => {
    scriptClaude(box, { notes: [], summary });
    return box.capture(
      session.user(`Now see to this: ${summary}`).edit("a.js", "b.js", "c.js").assistant("It is done."),
    );
  };
  await capture("Mended the zebra total.");
  box.edit(PAGE, "]] Mended the zebra total.", "]] Mended the zebra total. Ask Finance.");
  for (const summary of ["Mended the zebra tax.", "Mended the zebra fee."]) {
    await capture(summary);
    expect(box.read(PAGE).match(/Mended[^(\n]*\./g)).toEqual(Array(2).fill(`${summary} Ask Finance.`));
  }
  box.write(PAGE, box.read(PAGE).replace(/^<small.*/m, ""));
  await box.json(["forget", "--session", session.id, "--yes"]);
  expect(box.pathsHolding("zebra")).toEqual([]);
});

test("forgetting a note brings back the one that it superseded, as doubtful", async () => {
  const box = new Machine();
  const cwd = shopOn(box);
  await box.save("Use floats", "Prices are floats.", { cwd, type: "decision" });
  await box.save("Use cents", "Prices are cents.", { cwd, type: "decision", supersedes: "use-floats" });
  await box.json(["forget", "use-cents", "--yes"]);
  expect(listed(box)).toEqual({ "Needs review": ["Doubtful: Use floats"] });
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a distilled note that names no other is linked to a similar one on its subject", async () => {
  const box = new Machine();
  const cwd = shopOn(box);
  const body = "The cart shows its totals with two decimals, as do prices.";
  await box.save("Cart totals on the screen", body, { cwd, tags: ["cart", "money"] });
  await box.save("Cart totals and prices in cents, in the mail", "The mail has a total.", { cwd, tags: ["mail"] });
  scriptClaude(box, { notes: [cartDraft({ tags: ["cart", "money"] })] });
  const { notes } = await box.capture(cartSession({ cwd }));
  expect(box.read(notes[0].path ?? notes[0])).toContain("## Related\n\n- [[cart-totals-on-the-screen]]\n- [[shop]]\n");
});

test("two machines that see different notes do not rewrite the page in turns", async () => {
  const [a, b] = await sharing(2, async (first) => {
    const cwd = shopOn(first);
    for (const title of ["Use cents", "Use pnpm"]) await first.save(title, "So be it.", { cwd, type: "decision" });
  });
  b.write(".obsidian/app.json", JSON.stringify({ userIgnoreFilters: ["notes/use-pnpm"] }));
  for (const machine of [b, a]) await machine.sync();
  expect(listed(b)).toEqual({ Decisions: ["Use cents"] });
  for (const machine of [b, a, b]) expect(await machine.sync()).toMatchObject({ pushed: 0, pulled: [] });
});

test("the files of 0.2.0's template are upgraded to today's, and keep the person's edits", { tags: "quick" }, () => {
  const stored = Object.entries(storedHome("0.2.0")).filter(([path]) => /^memento\/(?:views\/|Home\.md)/.test(path));
  expect(stored.length).toBeGreaterThan(1);
  for (const [path, text] of stored) {
    const upgrade = path.endsWith(".base") ? upgradeView : upgradeHome;
    const today = template(path.replace("memento/", ""));
    expect(upgrade(text)).toBe(today);
    expect(upgrade(today)).toBe(today);
    expect(upgrade(`${text}# Mine\n`.replaceAll("\n", "\r\n"))).toBe(`${today}# Mine\n`.replaceAll("\n", "\r\n"));
  }
});

test.for([
  ["a formula of the same name", "properties:", "  state: 'if(certainty > 3, 1, 0)'\nproperties:"],
  ["a quoted one", "properties:", '  "root": file.folder\nproperties:'],
  ["alternatives", "  and:", "  or:"],
  ["a negation", "  and:", "  not:"],
  [
    "nested alternatives",
    '    - file.inFolder("notes")',
    '    - or:\n        - file.inFolder("notes")\n        - pinned',
  ],
  ["a filter that goes on", '("notes")', '("notes")\n      || pinned'],
  ["a formula that goes on", "file.name))", "file.name))\n    + certainty"],
  ["a view of superseded notes", "    limit: 30", "    filters: 'file.hasProperty(\"superseded-by\")'"],
])("a Base with %s stays as it is", { tags: "quick" }, ([, from, to]) => {
  const edited = storedHome("0.2.0")["memento/views/recent.base"].replace(from, to);
  for (const text of [edited, edited.replaceAll("\n", "\r\n")]) expect(upgradeView(text)).toBe(text);
});

test("an overview goes below the person's own heading on Home", { tags: "quick" }, () => {
  const home = upgradeHome("# Home\n\n## Projects\nMine\n\n## Recent notes\n\n## Open work");
  expect(home).toContain("## Projects\n\n![[views/projects.base]]\n\nMine\n");
  expect(home.match(/(?<=^## ).*/gm)).toEqual(["Projects", "Last days", "Standing rules", "Recent notes", "Open work"]);
  expect(upgradeHome(home)).toBe(home);
});

/** The expressions that the views use read as JavaScript, given Obsidian's few functions. */
function rowsOf(view, viewer, files) {
  const { filters, formulas } = parse(template(`views/${view}`));
  return Object.entries(files).flatMap(([path, note]) => {
    const file = { path, ext: "md", name: path, hasProperty: (key) => key in note, asLink: (text) => text };
    const formula = {};
    const scope = { title: null, type: null, doubtful: null, always: null, source: null, reviewed: null, ...note };
    const names = { ...scope, file, note, formula, when: (test, yes, no) => (test ? yes : no) };
    const run = (source) =>
      new Function(
        "names",
        `with (names) return ${source.replace(/\bif\(/g, "when(").replaceAll(".contains(", ".includes(")}`,
      ).apply({ file: { path: viewer } }, [names]);
    for (const key of ["viewer", "root", "state", "link"]) if (formulas[key]) formula[key] = run(formulas[key]);
    return filters.and.every(run) ? (formula.link ?? path) : [];
  });
}

test.for(["", "Memento/", "Reviews/Memento/"])(
  "the views show the vault's own notes when it lies at '%s'",
  { tags: "quick" },
  (at) => {
    const decision = (title, more) => ({ title, type: "decision", ...more });
    const files = {
      ...(at && { "notes/theirs.md": decision("Theirs", { doubtful: true }), "projects/theirs.md": {} }),
      [`${at}notes/a.md`]: decision("A", { always: true }),
      [`${at}notes/b.md`]: decision("B", { "superseded-by": "[[a]]", always: true }),
      [`${at}notes/c.md`]: decision("C", { doubtful: ["marked wrong"] }),
      [`${at}notes/d.md`]: decision("D", { "not-on": "main" }),
      [`${at}archive/e.md`]: decision("E", { doubtful: true }),
      [`${at}projects/shop.md`]: {},
    };
    for (const viewer of [`${at}Home.md`, `${at}views/any.base`]) {
      for (const view of ["decisions.base", "recent.base", "by-type.base", "by-project.base"])
        expect(rowsOf(view, viewer, files)).toEqual(["A", "Doubtful: C", "Not on main: D"]);
      expect(rowsOf("doubtful.base", viewer, files)).toEqual(["Doubtful: C"]);
      expect(rowsOf("rules.base", viewer, files)).toEqual(["A"]);
      expect(rowsOf("projects.base", viewer, files)).toEqual([`${at}projects/shop.md`]);
    }
  },
);

test("a vault inside an Obsidian vault gets no settings of its own, and all that Home links to", async () => {
  const box = new Machine();
  mkdirSync(join(box.home, "Brain/.obsidian"), { recursive: true });
  box.vault = join(box.home, "Brain/Tools/Memento");
  box.configure({ vault_path: box.vault });
  await box.install();
  expect(existsSync(box.resolve(".obsidian"))).toBe(false);
  expect(readdirSync(join(box.home, "Brain/.obsidian"))).toEqual([]);
  const linked = box.read("Home.md").match(/[\w-]+\.base/g);
  expect(linked.sort()).toEqual(readdirSync(box.resolve("views")).sort());
});
