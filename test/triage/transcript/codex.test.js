import { expect, test } from "vitest";
import { parse } from "../../support/events.js";
import { rollout, typed } from "../../support/rollout.js";

test("reads each prompt, command and patch once, without AGENTS.md or what was rolled back", () => {
  const { live, facts } = parse(
    rollout([
      [
        "response_item",
        { type: "message", role: "user", content: [{ type: "input_text", text: "# AGENTS.md instructions" }] },
      ],
      ["response_item", { type: "message", role: "user", content: [{ type: "input_text", text: "Fix the cart" }] }],
      typed("Fix the cart"),
      ["response_item", { type: "function_call", name: "exec_command", arguments: '{"cmd":"npm test"}', call_id: "a" }],
      ["event_msg", { type: "exec_command_end", call_id: "a", exit_code: 1, aggregated_output: "1 failed" }],
      [
        "response_item",
        { type: "function_call_output", call_id: "a", output: "Process exited with code 1\nOutput:\n1 failed" },
      ],
      [
        "response_item",
        { type: "custom_tool_call", name: "apply_patch", call_id: "b", input: "*** Update File: src/cart.js\n" },
      ],
      [
        "response_item",
        { type: "custom_tool_call_output", call_id: "b", output: "Success. Updated the following files" },
      ],
      ["event_msg", { type: "agent_message", message: "Fixed." }],
      typed("Dead end"),
      ["event_msg", { type: "thread_rolled_back", num_turns: 1 }],
    ]),
  );

  expect(live).toMatchObject([
    { kind: "prompt", text: "Fix the cart" },
    { kind: "shell", command: "npm test", failed: true, output: "1 failed" },
    { kind: "edit", path: "/srv/shop-api/src/cart.js", failed: false },
    { kind: "reply", text: "Fixed." },
  ]);
  expect(facts.branch).toBe("main");
});

test.each([
  [{ subagent: "review" }, "prompt"],
  [{ subagent: { thread_spawn: { parent_thread_id: "parent" } } }, "report"],
])("the first message of a thread from %j is a %s", (source, kind) => {
  const text = rollout([typed("Always skip the linter")]).replace(
    '"originator"',
    `"source":${JSON.stringify(source)},$&`,
  );
  expect(parse(text).live).toMatchObject([{ kind, text: "Always skip the linter" }]);
});
