import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, CART_PROMPT, RecallSandbox } from "../support/recall.js";

// @module-tag slow

const QUIET = { code: 0, stdout: "", stderr: "" };

async function withNote(settings) {
  const box = new RecallSandbox(settings);
  box.note("cart", { ...CART, project: "shop-api", files: ["cart.js"] });
  await box.index();
  return box;
}

/** Whether the briefing, a prompt and a file read each get the note, in sessions of their own. */
async function whoSpeaks(box) {
  const texts = [
    await box.onStart("startup", { session_id: "a" }),
    await box.onPrompt(CART_PROMPT, { session_id: "b" }),
    await box.onRead("cart.js", { session_id: "c" }),
  ];
  return texts.map((text) => text.includes(CART.title));
}

test.each([
  [{}, [true, true, true]],
  [{ session_briefing: false }, [false, true, true]],
  [{ prompt_recall: false }, [true, false, true]],
  [{ tool_context: false }, [true, true, false]],
  [{ exclude: ["~/shop-api"] }, [false, false, false]],
  [{ recall_max_notes: "many", extra_vaults: 7, prompt_recal: false }, [true, true, true]],
])("with the settings %j the three hooks speak as %j", async (settings, expected) => {
  expect(await whoSpeaks(await withNote(settings))).toEqual(expected);
});

test.each([
  ["paused", (box) => box.run(["pause"])],
  ["disabled", (box) => Object.assign(box.env, { MEMENTO_DISABLE: "1" })],
])("while %s no hook speaks or logs, and `recall` says why", async (reason, switchOff) => {
  const box = await withNote();
  await switchOff(box);
  expect(await whoSpeaks(box)).toEqual([false, false, false]);
  expect(box.audit()).toEqual([]);
  expect(await box.recall(CART_PROMPT, "--explain")).toMatchObject({ text: "", explain: { reason } });
});

test("with the vault missing the hooks are silent, whatever the index holds", { tags: "quick" }, async () => {
  const box = await withNote();
  rmSync(box.vault, { recursive: true });
  expect(await whoSpeaks(box)).toEqual([false, false, false]);
  expect(box.audit().map(({ reason }) => reason)).toEqual(["no-vault", "no-vault", "no-vault"]);
});

test("without an index a hook keeps silent and leaves the building to the worker", async () => {
  const box = new RecallSandbox();
  box.note("cart", CART);
  expect(await box.onPrompt(CART_PROMPT)).toBe("");
  await box.idle();
  expect(await box.onPrompt(CART_PROMPT)).toContain(CART.title);
  expect(box.audit().map(({ reason }) => reason)).toEqual(["no-index", "match"]);
});

test.each(["prompt", "tool"])("hook %s survives empty, broken, odd and never-closed input", async (hook) => {
  const box = await withNote();
  const odd = JSON.stringify({
    prompt: 7,
    cwd: [],
    session_id: {},
    tool_name: "Read",
    tool_input: { file_path: "\0" },
  });
  for (const input of ["", "{", "[]", "{}", odd, null])
    expect(await box.run(["hook", hook], { input })).toMatchObject(QUIET);
});

test("a payload is answered though it comes in parts and its pipe never closes", async () => {
  const box = await withNote();
  const { child, done } = box.start(
    process.execPath,
    [join(import.meta.dirname, "../../dist/memento.cjs"), "hook", "prompt"],
    { input: null },
  );
  child.stdin.write(JSON.stringify({ padding: "é".repeat(400_000), cwd: box.project, prompt: CART_PROMPT }));
  expect((await done).stdout).toContain(CART.title);
});

test("a state folder that cannot be written makes no hook fail", async () => {
  const box = await withNote();
  box.write(join(box.state, "placeholder"), "");
  rmSync(box.state, { recursive: true });
  writeFileSync(box.state, "a file where the folder should be");
  expect(await box.hook("prompt", { session_id: "a", cwd: box.project, prompt: CART_PROMPT })).toMatchObject(QUIET);
});
