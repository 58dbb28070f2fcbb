import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { CART, CART_PROMPT, daysAgo, WEBHOOK, WEBHOOK_PROMPT } from "../support/recall.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";

/**
 * What every back end must do. `open(settings)` gives a `writer` with the notes, and a `reader` that finds them: the same
 * sandbox, or one that has no file of them.
 */
export function backendContract(open) {
  const idsOf = (results) => results.map(({ id }) => id);
  const recalledIn = (answers) => answers.map(({ notes }) => idsOf(notes));

  test("search ranks by words, gives whole rows, and takes any text as plain words", async () => {
    const { writer, reader, publish } = await open();
    writer.note("cart", { ...CART, type: "bugfix", date: "2026-03-01", body: `${CART.body} See [[webhook]].` });
    writer.note("webhook", WEBHOOK);
    writer.note("ids", {
      title: "Call getUserById once",
      body: "In C++ the <=> operator; 数据库迁移 is it's \\ name.\0",
    });
    await publish();

    const queries = [
      "totals drifting",
      "get user by id",
      "c++",
      "<=>",
      "迁移",
      "it's \\'); DROP -- cents:* & !|",
      "zebra",
    ];
    const results = await reader.batch("search", [...queries, "stripe"]);

    expect(results.slice(0, -1).map((found) => found[0]?.id)).toEqual([
      ...["notes/cart", "notes/ids", "notes/ids", "notes/ids", "notes/ids", "notes/cart"],
      undefined,
    ]);
    expect(results[0][0]).toMatchObject({
      path: "notes/cart.md",
      title: CART.title,
      folder: "notes",
      tags: CART.tags,
      type: "bugfix",
      created: "2026-03-01T00:00:00.000Z",
      links: ["notes/webhook"],
      preview: expect.stringContaining("Adding prices as floats"),
    });
    expect(results.at(-1)).toMatchObject([{ id: "notes/webhook", links: [], backlinks: ["notes/cart"] }]);
  });

  test("search finds other forms of a word, and words typed without their special letters", async () => {
    const { writer, reader, publish } = await open();
    writer.note("ru", { title: "Миграции базы запускаем вручную" });
    writer.note("de", { title: "Kündigungen laufen über die Warteschlange" });
    writer.note("pl", { title: "Błędy płatności" });
    await publish();

    const results = await reader.batch("search", ["миграцию", "Kuendigung", "platnosc"]);
    expect(results.map(idsOf)).toEqual([["notes/ru"], ["notes/de"], ["notes/pl"]]);
  });

  test("a withheld file is never recalled, and only its owner's search finds it", async () => {
    const { writer, reader, publish } = await open();
    for (const name of ["cart", "cart 2"]) writer.note(name, CART);
    writer.note("webhook", WEBHOOK);
    await publish();
    writer.write(".obsidian/app.json", '{"userIgnoreFilters": ["notes/webhook"]}');
    await publish();

    expect(recalledIn(await reader.batch("recall", [CART_PROMPT, WEBHOOK_PROMPT]))).toEqual([["notes/cart"], []]);
    expect(await reader.search("stripe")).toEqual(reader === writer ? ["notes/webhook"] : []);
  });

  test("a filter finds its note behind hundreds of better matches", async () => {
    const { writer, reader, publish } = await open();
    for (let at = 0; at < 260; at++) writer.note(`cache-${at}`, { title: `Cache rule ${at}`, body: "The cache." });
    writer.note("rare", { title: "Deploys", tags: ["ops/Night"], body: `${"Other words. ".repeat(50)}A cache.` });
    await publish();

    expect(await reader.search("cache", "--tag", "ops/night")).toEqual(["notes/rare"]);
    expect(await reader.search("cache", "--limit", "200")).toHaveLength(200);
  });

  test("edits, new notes and deletions show, and secrets never do", async () => {
    const { writer, reader, publish } = await open();
    writer.note("cart", CART);
    writer.note("webhook", WEBHOOK);
    await publish();
    expect(await reader.search("cents")).toEqual(["notes/cart"]);

    writer.note("cart", { title: "Baskets", body: `Baskets expire. ${GITHUB_TOKEN} <private>walrus</private>` });
    writer.note("new", { title: "Queues retry" });
    rmSync(writer.resolve("notes/webhook.md"));
    await publish();

    const results = await reader.batch("search", ["cents", "stripe", "walrus", "baskets", "queues"]);
    expect(results.map(idsOf)).toEqual([[], [], [], ["notes/cart"], ["notes/new"]]);
    expect(JSON.stringify(results)).not.toMatch(SECRET_TRACE);
  });

  test("recall abstains, keeps to the project, follows successors, flags doubts and holds new notes", async () => {
    const { writer, reader, publish } = await open({ hold_for_review: true });
    writer.note("cart", { ...CART, project: "shop-api", date: daysAgo(9) });
    writer.note("decimal", { title: "Use the decimal library", supersedes: "[[cart]]", date: daysAgo(1) });
    writer.note("webhook", { ...WEBHOOK, doubtful: ["src/hook.js is gone"] });
    writer.note("elsewhere", { title: "Rotate the Kafka broker certificates yearly", project: "other" });
    writer.note("held", { title: "Purge the Fastly edge cache after deploys", source: "session" });
    await publish();

    const silent = [
      "rotate the kafka broker certificates",
      "purge the fastly edge cache",
      "write a haiku about autumn leaves",
    ];
    const answers = await reader.batch("recall", [CART_PROMPT, WEBHOOK_PROMPT, ...silent]);

    expect(recalledIn(answers)).toEqual([["notes/decimal"], ["notes/webhook"], [], [], []]);
    expect(answers[1].text).toContain("doubtful: src/hook.js is gone");
    expect((await reader.batch("search", silent)).map(idsOf)).toEqual([["notes/elsewhere"], ["notes/held"], []]);
  });
}
