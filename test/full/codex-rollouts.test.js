import { join } from "node:path";
import { expect, test } from "vitest";
import { useRealCodex } from "../support/real-codex.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { ROOT_CAUSE } from "../support/transcript.js";

test("a session of the real codex is imported", async () => {
  const box = new Sandbox({ llm_backend: "offline", skip_unattended: false });
  box.addTools("sh", "bash");
  const shop = box.repository("shop");
  const patch = (name) => `*** Begin Patch\n*** Add File: ${name}\n+cents\n*** End Patch\n`;
  const steps = [
    { type: "function_call", name: "exec_command", call_id: "a", arguments: '{"cmd":"echo 1 failed; exit 1"}' },
    { type: "custom_tool_call", name: "apply_patch", call_id: "b", input: patch("cart.js") },
    {
      type: "custom_tool_call",
      name: "exec",
      call_id: "c",
      input: `await tools.apply_patch(${JSON.stringify(patch("tax.js"))})`,
    },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: ROOT_CAUSE }] },
  ];
  const { url, home } = await useRealCodex(box, () => ({ item: steps.shift() }));
  box.write(
    join(home, "config.toml"),
    `openai_base_url = "${url}/v1"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n`,
  );
  box.write(join(home, "auth.json"), '{"OPENAI_API_KEY": "dummy"}');
  await box.exec(join(box.bin, "codex"), ["exec", "-s", "danger-full-access", "Fix the cart total"], { cwd: shop });
  await box.install();

  const [name] = filesUnder(join(home, "sessions"));
  expect(await box.json(["capture", join(home, "sessions", name), "--dry-run"])).toMatchObject({
    first_prompt: "Fix the cart total",
    files_edited: [join(shop, "cart.js"), join(shop, "tax.js")],
  });
  expect(await box.json(["import", "--from", "codex", "--yes"])).toMatchObject({ imported: 1 });
  expect(box.lines()).toEqual([
    expect.stringContaining("[[shop]] (main) — 1 exchange, 2 files edited — Fix the cart total →"),
  ]);
});
