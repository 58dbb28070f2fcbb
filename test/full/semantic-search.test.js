import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Database } from "../../src/core/sqlite.js";
import { embeddedSandbox, PETS, PETS_PROMPT } from "../support/meaning.js";
import { CART_PROMPT } from "../support/recall.js";
import { MEMENTO, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { GITHUB_TOKEN } from "../support/secrets.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

function storeFile(box) {
  const folder = join(box.home, ".cache/memento/vectors");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".sqlite")),
  );
}

function stored(box) {
  const store = new Database(storeFile(box));
  const rows = store.all("SELECT id, path, passages FROM notes ORDER BY id");
  store.close();
  return rows;
}

/** From here on, loading the embedding model fails. */
function breakModel(box) {
  const folder = join(box.home, ".cache/memento/models/Xenova--all-MiniLM-L6-v2");
  const tokenizer = readFileSync(join(folder, "tokenizer.json"));
  rmSync(folder);
  box.write(join(folder, "tokenizer.json"), tokenizer);
  box.write(join(folder, "model.onnx"), "not a model");
}

test("search and recall find a note by its meaning, and --lexical does not", async () => {
  const box = await embeddedSandbox();
  expect((await box.search("payment provider"))[0]).toBe("notes/webhook");
  expect(await box.search("payment provider", "--lexical")).toEqual([]);
  expect(await box.recalled(PETS_PROMPT)).toEqual(["notes/pets"]);
  expect(await box.recalled(PETS_PROMPT, "--lexical")).toEqual([]);
  expect(await box.onPrompt(PETS_PROMPT)).toBe("");
  const answers = await box.batch("recall", [CART_PROMPT, "write a haiku about autumn", "rename this variable", "yes"]);
  expect(answers.map(({ notes }) => notes.map(({ id }) => id))).toEqual([["notes/cart"], [], [], []]);
  expect(await box.batch("search", ["volcanic eruptions in Iceland", "<=>", ""])).toEqual([[], [], []]);
});

test("filters, projects and supersession hold for what is found by meaning", async () => {
  const box = await embeddedSandbox();
  expect(await box.search("payment provider", "--tag", "rounding")).not.toContain("notes/webhook");
  box.note("diet", { title: "Bella gets the vet's prescription diet", body: "Since May.", supersedes: "[[pets]]" });
  expect(await box.recalled(PETS_PROMPT)).toEqual(["notes/diet"]);
  rmSync(box.resolve("notes/diet.md"));
  box.note("pets", { ...PETS, project: "elsewhere" });
  expect(await box.recalled(PETS_PROMPT)).toEqual([]);
});

test("the cross-encoder reads an unsure query's matches, unless it is switched off", async () => {
  const box = await embeddedSandbox();
  box.note("invoices", { title: "Customers get their invoices monthly", body: "They are sent on the first day." });
  const scores = async () =>
    Object.fromEntries(
      (await box.json(["search", "how many customers were charged by mistake?"])).map(({ id, score }) => [id, score]),
    );
  const reranked = await scores();
  box.configure({ reranker_enabled: false });
  const fused = await scores();
  expect(reranked["notes/webhook"]).toBeGreaterThan(fused["notes/webhook"]);
  expect(reranked["notes/invoices"]).toBe(fused["notes/invoices"]);
});

test("vectors follow the files, hold no secret, and are made only for text that changed", async () => {
  const box = await embeddedSandbox();
  box.note("keys", { title: "Deploy keys", body: `The token is ${GITHUB_TOKEN}. <private>my salary</private>` });
  rmSync(box.resolve("notes/cart.md"));
  await box.search("anything");
  expect(
    stored(box)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["notes/keys.md", "notes/pets.md", "notes/webhook.md"]);
  expect(JSON.stringify(stored(box))).not.toMatch(new RegExp(`${GITHUB_TOKEN}|salary`));

  breakModel(box);
  renameSync(box.resolve("notes/pets.md"), box.resolve("notes/dog.md"));
  box.write("notes/webhook.md", box.read("notes/webhook.md").replace("---\n", "---\ncertainty: 5\n"));
  await box.index();
  expect(
    stored(box)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["notes/dog.md", "notes/keys.md", "notes/webhook.md"]);
});

test("a broken model or damaged vectors cost no answer", async () => {
  const box = await embeddedSandbox();
  writeFileSync(storeFile(box), "damaged ".repeat(1000));
  expect((await box.search("payment provider"))[0]).toBe("notes/webhook");
  breakModel(box);
  const { code, stdout, stderr } = await box.run(["search", "cents"]);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("cart"),
    expect.stringMatching(/^Semantic .*\n$/),
  ]);
});

test("an embedding that is killed goes on in the background from where it was", async () => {
  const box = await embeddedSandbox();
  for (let number = 0; number < 300; number++)
    box.note(`n${number}`, { title: `Shelf ${number}`, body: "Spare parts." });
  const { child, done } = box.start(process.execPath, [MEMENTO, "reindex"]);
  await until(() => stored(box).length > 10);
  child.kill("SIGKILL");
  await done;
  const before = stored(box);
  expect(before.length).toBeLessThan(303);

  await box.onStart();
  await until(() => stored(box).length === 303);
  expect(stored(box).slice(0, before.length)).toEqual(before);
});

test("the model is shown the notes nearest in meaning", async () => {
  const box = await embeddedSandbox();
  const calls = scriptClaude(box, { notes: [] });
  await box.capture(new Transcript().user(PETS_PROMPT).edit("a.js", "b.js", "c.js").assistant("Poultry."), "--force");
  expect(calls()[0].prompt).toContain(PETS.title);
});

test("a known claim in other words is dropped, which words alone would not see", async () => {
  const box = await embeddedSandbox();
  const reworded = cartDraft({
    title: "Calculate cart totals as whole cents",
    body: "Floating-point prices were drifting by a penny, so the total is a sum of integers, with one final division.",
  });
  scriptClaude(box, { notes: [reworded] });
  expect(await box.capture(cartSession())).toMatchObject({ notes: [], confirmed: [expect.any(String)] });

  // A vault of its own, since the confirmation has added the draft's quote to the note.
  const lexical = await embeddedSandbox();
  await lexical.json(["semantic", "off"]);
  scriptClaude(lexical, { notes: [reworded] });
  expect((await lexical.capture(cartSession())).notes).toHaveLength(1);
});
