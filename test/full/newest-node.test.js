import { join } from "node:path";
import { expect, test } from "vitest";
import { installPrograms } from "../support/conda.js";
import { MEMENTO, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

/** Later Nodes bring their own SQLite driver, which the suite never meets on Node 20. */
class NewestNode extends Sandbox {
  node = join(installPrograms("nodejs=26"), "node");

  run(args, options) {
    return this.exec(this.node, [MEMENTO, ...args], options);
  }
}

test("on the newest LTS, sessions are captured, recalled, searched and forgotten", async () => {
  const box = new NewestNode();
  const cwd = box.repository("shop");
  scriptClaude(box, { notes: [cartDraft()] });
  await box.install();
  expect(box.read(join(box.home, ".local/bin/memento"))).toContain(box.node);
  const session = cartSession({ cwd });
  await box.endSession(session);
  for (const folder of [cwd, box.repository("billing")])
    await box.capture(new Transcript({ cwd: folder }).user("Where are the invoices?").assistant("In billing."));

  const prompt = { session_id: "next", cwd, prompt: "Sum cart totals in integer cents" };
  expect((await box.hook("prompt", prompt)).stdout).toContain("notes/sum-cart-totals-in-integer-cents.md");
  const found = () => box.json(["search", "floating-point", "--sessions"]);
  expect(await found()).toMatchObject([{ session_id: session.id }]);

  await box.json(["forget", "--project", "shop", "--yes"]);
  expect([box.notes(), await found()]).toEqual([[], []]);
  expect(await box.json(["search", "invoices", "--sessions"])).toHaveLength(1);
});
