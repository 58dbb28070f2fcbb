import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, daysAgo, RecallSandbox, WEBHOOK } from "../support/recall.js";
import { filesUnder } from "../support/sandbox.js";

// @module-tag slow

test("a result holds the note's properties, links and backlinks", { tags: "quick" }, async () => {
  const box = new RecallSandbox();
  box.note("cart", {
    ...CART,
    body: `${CART.body} See [[Webhook|this]] and [[nowhere]].`,
    date: "2026-03-02T10:00:00",
  });
  box.note("webhook", WEBHOOK);
  box.write("Ideas/Money.md", "Compare [the cart](../notes/cart.md).");

  const [first] = await box.json(["search", "integer cents"]);

  expect(first).toMatchObject({
    id: "notes/cart",
    path: "notes/cart.md",
    title: CART.title,
    folder: "notes",
    tags: CART.tags,
    links: ["notes/webhook"],
    backlinks: ["Ideas/Money"],
    created: "2026-03-02T10:00:00.000Z",
    modified: expect.stringMatching(/Z$/),
    preview: `${CART.body} See this and nowhere.`,
    score: expect.any(Number),
  });
});

test("identifiers, stray quotes, accents and Chinese words find their notes", { tags: "quick" }, async () => {
  const box = new RecallSandbox();
  const notes = [
    ["Locales load in src/lib/i18n.ts", "src/lib/i18n.ts", "i18n.ts"],
    ["Pin @scope/pkg for now", "@scope/pkg"],
    ["See DEC-0054", "DEC-0054", "dec_0054"],
    ["See DEC-0055", "DEC-0055"],
    ["apply_secrets runs first", "apply_secrets", '"apply_secrets', "apply secrets' OR ("],
    ["getUserById throws", "getUserById", "get user by id"],
    ["Written in C++", "C++"],
    ["Written in C", "c"],
    ["The café's menu", "cafe", "CAFÉ"],
    ["我们用缓存保存结果", "缓存", "缓"],
    ["Use `where` with care", "where"],
    ["The <=> operator", "<=>"],
  ];
  for (const [number, [text]] of notes.entries()) box.write(`n/${number + 100}.md`, text);
  const wanted = notes.flatMap(([, ...queries], number) => queries.map((query) => [query, `n/${number + 100}`]));

  const results = await box.batch(
    "search",
    wanted.map(([query]) => query),
  );

  expect(results.map(([best], at) => [wanted[at][0], best?.id])).toEqual(wanted);
});

test("a query is never syntax", async () => {
  const box = new RecallSandbox();
  box.note("cart", CART);
  const queries = [
    '"',
    "*",
    "NEAR(a b)",
    "terms: xy",
    "'; DROP TABLE notes; --",
    "%",
    "^xy",
    "\0",
    "\ud800",
    "",
    "constructor __proto__",
  ];
  expect(await box.batch("search", queries)).toEqual(queries.map(() => []));
  expect(await box.search("cart")).toEqual(["notes/cart"]);
});

test("titles, aliases and tags count for more than a mention, and a passage for more than scattered words", async () => {
  const box = new RecallSandbox();
  const filler = "lorem ipsum dolor sit amet ".repeat(20);
  box.note("mention", { title: "Lunch", body: "We spoke of Kafka, of Zookeeper and of Pulsar." });
  box.note("title", { title: "Kafka", body: "We spoke of nothing but brokers." });
  box.note("alias", { title: "Quorum", aliases: ["Zookeeper"], body: "We spoke of nothing but votes." });
  box.note("tag", { title: "Topics", tags: ["pulsar"], body: "We spoke of nothing but tenants." });
  box.write("a.md", `violet ${filler} harbour ${filler} lantern`);
  box.write("b.md", `${filler} harbour lantern violet ${filler}`);

  const results = await box.batch("search", ["kafka", "zookeeper", "pulsar", "violet lantern harbour"]);

  expect(results.map(([best]) => best.id)).toEqual(["notes/title", "notes/alias", "notes/tag", "b"]);
});

test("this project comes first, then notes without one, then other projects", { tags: "quick" }, async () => {
  const box = new RecallSandbox();
  box.note("a-elsewhere", { ...CART, project: "blog" });
  box.note("b-everywhere", CART);
  box.note("c-here", { ...CART, project: "shop-api" });
  box.note("d-here-by-folder", { ...CART, project: box.project });
  expect(await box.search("cart totals")).toEqual([
    "notes/c-here",
    "notes/d-here-by-folder",
    "notes/b-everywhere",
    "notes/a-elsewhere",
  ]);
});

test("notes sink with age, unless they are certain or decay is off", async () => {
  const box = new RecallSandbox();
  box.note("a-old", { ...CART, certainty: 3, date: daysAgo(400) });
  box.note("b-recent", { ...CART, certainty: 2, date: daysAgo(20) });
  box.note("c-old-and-shipped", { ...CART, certainty: 4, date: daysAgo(400) });
  expect(await box.search("cart totals")).toEqual(["notes/c-old-and-shipped", "notes/b-recent", "notes/a-old"]);
  box.configure({ temporal_decay: false });
  expect((await box.search("cart totals"))[0]).toBe("notes/a-old");
});

test("a superseded note gives way to the last of its successors, even one that does not match", {
  tags: "quick",
}, async () => {
  const box = new RecallSandbox();
  box.note("first", CART);
  box.note("second", { title: "Use decimals", supersedes: "[[first]]" });
  box.note("third", { title: "Use the money library", supersedes: "Use decimals" });
  expect(await box.search("cart totals")).toEqual(["notes/third", "notes/first"]);
});

test("of two notes that supersede each other the newer stands, and a longer circle ends", async () => {
  const box = new RecallSandbox();
  box.note("a", { ...CART, supersedes: "[[b]]", date: daysAgo(9) });
  box.note("b", { ...CART, supersedes: "[[a]]", date: daysAgo(1) });
  for (const [name, next] of ["xy", "yz", "zx"]) box.note(name, { ...WEBHOOK, supersedes: `[[${next}]]` });
  expect(await box.search("cart totals")).toEqual(["notes/b", "notes/a"]);
  expect(await box.search("webhook")).toHaveLength(3);
});

test.each([
  ["multi_hop_enabled", ["start", "linked", "further"]],
  ["ppr_enabled", ["start", "linked", "linking", "further"]],
  ["prf_enabled", ["start", "alike", "linked", "linking"]],
  ["rrf_enabled", ["start"]],
])("with %s an unsure query takes the deep path, and a sure one does not", async (stage, found) => {
  const box = new RecallSandbox({ [stage]: true });
  box.write("start.md", "# Nightly export\n\nThe ledger snapshot goes to Glacier with rclone. See [[linked]].");
  box.write("linked.md", "# Retention\n\nSeven years, says [[further]].");
  box.write("further.md", "# Audit rules\n\nFrom the accountants.");
  box.write("linking.md", "# Cron jobs\n\nOne is [[start]].");
  box.write("alike.md", "# Restoring\n\nFetch it from Glacier with rclone.");
  const unsure = "does the ledger reconcile with the bank feed";

  expect((await box.search(unsure)).sort()).toEqual(found.sort());
  expect((await box.recall(unsure, "--explain")).explain.path).toBe("deep");
  expect((await box.recall("nightly export of the ledger snapshot", "--explain")).explain.path).toBe("fast");
});

test("any folder can be searched through --dir, and stays untouched", async () => {
  const box = new RecallSandbox();
  const folder = join(box.home, "papers");
  box.note(join(folder, "projects/cart.md"), CART);
  expect(await box.recalled("cart totals in cents", "--dir", folder)).toEqual(["projects/cart"]);
  expect(await box.search("cart", "--dir", folder, "--limit", "1")).toEqual(["projects/cart"]);
  expect(filesUnder(folder)).toEqual(["projects/cart.md"]);
});

test("an extra vault is searched once listed, and injected only with its own recall", async () => {
  const box = new RecallSandbox({ extra_vaults: ["~/private", { path: "~/team", recall: true }, "~/unplugged"] });
  box.note(join(box.home, "private/cart.md"), CART);
  const shared = box.note(join(box.home, "team/webhook.md"), WEBHOOK);

  await box.onStart();

  expect(await box.onPrompt(WEBHOOK.title)).toContain(shared);
  expect(await box.json(["search", "cart"])).toMatchObject([{ path: "cart.md", vault: join(box.home, "private") }]);
  expect(await box.onPrompt(CART.title)).toBe("");
  expect(await box.recalled(CART.title)).toEqual([]);
  expect(filesUnder(join(box.home, "team"))).toEqual(["webhook.md"]);
});

test("a missing folder, a missing query and a bad batch line each fail in a line", async () => {
  const box = new RecallSandbox();
  const oneLine = expect.stringMatching(/^memento: [^\n]+\n$/);
  expect(await box.run(["search", "x", "--dir", "nowhere"])).toMatchObject({ code: 1, stdout: "", stderr: oneLine });
  expect(await box.run(["search"])).toMatchObject({ code: 1, stdout: "", stderr: oneLine });
  const batch = await box.run(["search", "--batch"], { input: '{"query":"a"}\nnonsense\n{"query":"b"}\n' });
  expect(batch).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^\[\]\n\{"error":.*\n\[\]\n$/),
    stderr: oneLine,
  });
});
