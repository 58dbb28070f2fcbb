import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { toolResults, useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";

const textsOf = (body) =>
  body.messages.flatMap(({ content }) =>
    typeof content === "string" ? content : content.map(({ text }) => text ?? ""),
  );
const skillIn = (body, words) => textsOf(body).find((text) => text.includes(words));
const shellBlock = (skill) => /```sh\n([\s\S]*?)\n```/.exec(skill)[1];
const outputsOf = (body) =>
  toolResults(body).map(({ content }) => (typeof content === "string" ? content : content[0].text));

/** A model that runs `commands` in turn, and then stops. */
function running(body, commands) {
  const command = commands[toolResults(body).length];
  return command ? useTool("Bash", { command }) : say("Done.");
}

test("/start-fresh saves the open work, and the next session is briefed on it and finds it, with no approvals", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const project = box.repository("shop-api");
  const claude = await useRealClaude(box, (body) => {
    // The commands are the skills' own, as the model received them.
    const fresh = skillIn(body, "about to clear");
    if (fresh) return running(body, [/`(memento capture .*?)`/.exec(fresh)[1], shellBlock(fresh)]);
    const id = outputsOf(body)[0]?.split("\t")[0];
    return running(body, [...shellBlock(skillIn(body, "where the work stands")).split("\n"), `memento cat ${id}`]);
  });
  await box.install();

  await claude.session("/start-fresh the discount comes next", { cwd: project });
  const saving = claude.requests.at(-1).body;
  await claude.session("/continue-work", { cwd: project });
  const continuing = claude.requests.at(-1).body;

  expect([...toolResults(saving), ...toolResults(continuing)].filter((result) => result.is_error)).toEqual([]);
  expect(outputsOf(saving)[0]).toMatch(/^Session [\da-f-]+ in shop-api/m);
  expect(box.notes()).toMatchObject([{ type: "open-work", project: "shop-api", branch: "main", tags: ["agent"] }]);
  expect(textsOf(continuing).join("\n")).toContain("[Open work on main: Move the cart to integer cents");
  expect(outputsOf(continuing).at(-1)).toContain("Next: convert `applyDiscount()`");
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("the concierge reads the vault, without approvals, and is refused anything else", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const project = box.repository("shop-api");
  const isConcierge = (body) => JSON.stringify(body.system).includes("You answer from the user's Memento vault");
  const claude = await useRealClaude(box, (body) => {
    if (isConcierge(body))
      return running(body, [
        'memento search "redis eviction" --limit 8',
        "memento cat evict-by-lru --json",
        "echo hi > made",
        "memento trash evict-by-lru",
      ]);
    const task = {
      subagent_type: "concierge",
      description: "Ask the vault",
      prompt: "Why LRU?",
      run_in_background: false,
    };
    return toolResults(body).length === 0 ? useTool("Agent", task) : say("Done.");
  });
  await box.install();
  await box.json(["new", "Evict by LRU", "--stdin"], { input: "Redis eviction keeps the hot carts." });

  await claude.session("Why LRU?", { cwd: project });

  const { body } = claude.requests.findLast((request) => isConcierge(request.body));
  const refused = expect.stringContaining("The concierge runs only");
  expect(body.tools.map(({ name }) => name)).toEqual(["Bash"]);
  expect(outputsOf(body)).toEqual([
    expect.stringContaining("notes/evict-by-lru.md"),
    expect.stringContaining("keeps the hot carts"),
    refused,
    refused,
  ]);
  expect(existsSync(join(project, "made"))).toBe(false);
  expect(box.notes()).toHaveLength(1);
});

test("/memento-defrag lists and archives by its own commands, with no approvals", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const claude = await useRealClaude(box, (body) => {
    const [list, archive] = skillIn(body, "retire stale notes").match(/(?<=`)memento defrag [^`]+/g);
    return running(body, [list, archive.replace("'ID' 'ID'", "'notes/a guess'")]);
  });
  await box.install();
  for (const name of ["a guess", "another"])
    box.write(`notes/${name}.md`, "---\ncertainty: 1\ndate: 2020-01-01\n---\n");

  await claude.session("/memento-defrag archive the guess", { cwd: box.repository("shop-api") });

  expect(outputsOf(claude.requests.at(-1).body)).toEqual([
    expect.stringContaining("Due for the archive: 2 notes"),
    expect.stringContaining("Archived 1 note"),
  ]);
  expect(box.notes().map(({ path }) => path)).toEqual(["notes/another.md"]);
});
