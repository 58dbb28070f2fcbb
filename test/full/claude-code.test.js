import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { filesUnder, Sandbox, until } from "../support/sandbox.js";
import { cartDraft, ROOT_CAUSE } from "../support/transcript.js";

const FILES = ["cart.js", "tax.js", "cart.test.js"];

function editThreeFiles(body, project) {
  const file = FILES[toolResults(body).length];
  return file ? useTool("Write", { file_path: join(project, file), content: "export {};\n" }) : say(ROOT_CAUSE);
}

const answer = (body, notes) => (toolResults(body).length > 0 ? say("Done.") : useTool("StructuredOutput", { notes }));

test("closing a real session leads to committed notes, with the same CLI as the isolated back end", async () => {
  const box = new Sandbox();
  const project = box.repository("shop-api", "git@example.com:acme/shop-api.git");
  const outside = box.write(join(box.home, "diary.txt"), "ONLY-IN-THE-DIARY");
  const fired = join(box.root, "fired");
  const countingHook = [{ hooks: [{ type: "command", command: `echo x >> '${fired}'` }] }];
  box.write(
    join(box.claudeFolder, "settings.json"),
    JSON.stringify({ hooks: { SessionStart: countingHook, SessionEnd: countingHook } }),
  );
  box.write(join(box.claudeFolder, "CLAUDE.md"), "ONLY-IN-CLAUDE-MD");
  const claude = await useRealClaude(box, (body) => {
    if (isDistillation(body))
      return answer(body, [{ body: "A draft with no title." }, cartDraft({ files: ["cart.js"] })]);
    return toolResults(body).length < 3 ? editThreeFiles(body, project) : say(`${ROOT_CAUSE} See @"${outside}" too.`);
  });
  await box.install();

  const session = await claude.session("The cart total is off by a cent. Fix it.", { cwd: project });

  expect(session).toMatchObject({ code: 0, stderr: "" });
  expect(box.lines()).toEqual([
    expect.stringMatching(/\[\[shop-api\]\] \(main\) — 1 exchange, 3 files edited — The cart total/),
  ]);
  expect(box.notes()).toMatchObject([
    { title: "Sum cart totals in integer cents", project: "shop-api", files: ["cart.js"], source: "session" },
  ]);
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect(box.git(["log", "-1", "--format=%s"])).toBe("Add 1 note on shop-api: Sum cart totals in integer cents");

  const sent = claude.requests.filter(({ body }) => isDistillation(body));
  expect(sent).toHaveLength(1);
  expect(sent[0].body.tools.map(({ name }) => name)).toEqual(["StructuredOutput"]);
  expect(JSON.stringify(sent[0].body)).toContain("diary.txt");
  expect(JSON.stringify(sent[0].body)).not.toMatch(/ONLY-IN-/);
  expect(box.read(fired)).toBe("x\nx\n");
  expect(filesUnder(join(box.claudeFolder, "projects")).filter((path) => path.endsWith(".jsonl"))).toHaveLength(1);
  expect((await box.json(["status"])).spend).toMatchObject({ calls: 1, usd: expect.closeTo(0.003, 4) });
});

test("/memento saves through the vault's writer, and SessionEnd does not save the same again", async () => {
  const box = new Sandbox();
  const project = box.repository("shop-api");
  const id = randomUUID();
  const byHand = cartDraft({
    title: "Keep money in whole cents",
    body: "Float addition of prices made the cart total drift.",
  });
  const claude = await useRealClaude(box, (body) => {
    if (isDistillation(body)) return answer(body, [cartDraft()]);
    const step = toolResults(body).length;
    if (step < 3) return editThreeFiles(body, project);
    if (step === 3)
      return {
        content: [
          ...say(ROOT_CAUSE).content,
          ...useTool("Bash", { command: 'memento search "cart total" --limit 5' }).content,
        ],
      };
    // The skill's own example, as the model received it, with our draft in its place.
    const skill = body.messages
      .flatMap(({ content }) => content)
      .find(({ text }) => text?.includes("memento save")).text;
    const command = /```sh\n([\s\S]*?)\n```/
      .exec(skill)[1]
      .replace(/\{[\s\S]*\}/, JSON.stringify({ notes: [byHand] }, null, 1));
    return step === 4 ? useTool("Bash", { command }) : say("Saved one note.");
  });
  await box.install();

  await claude.session("/memento the rounding lesson", { cwd: project, args: ["--session-id", id] });

  const last = claude.requests.findLast(({ body }) => !isDistillation(body)).body;
  expect(JSON.stringify(last.messages)).toMatch(
    new RegExp(`how to put it:\\\\n\\\\nthe rounding lesson.*--session ${id}`),
  );
  expect(toolResults(last).filter((result) => result.is_error)).toEqual([]);
  expect(box.notes()).toMatchObject([{ title: byHand.title, source: "manual", session_id: id, project: "shop-api" }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
  const sent = JSON.stringify(claude.requests.find(({ body }) => isDistillation(body)).body);
  expect(sent).toContain("name: keep-money-in-whole-cents");
  expect(sent).not.toMatch(/Never write to the vault|memento save/);
});

test("a session whose Claude Code is killed is captured when the next one starts", async () => {
  const box = new Sandbox();
  const project = box.repository("shop-api");
  let isSecondSession = false;
  const claude = await useRealClaude(box, (body) => {
    if (isDistillation(body)) return answer(body, [cartDraft({ evidence: ["The cart total is off by a cent."] })]);
    if (isSecondSession) return say("Hello.");
    return toolResults(body).length < 3 ? editThreeFiles(body, project) : new Promise(() => {});
  });
  await box.install();
  const projects = join(box.claudeFolder, "projects");
  const written = () =>
    filesUnder(projects)
      .filter((path) => path.endsWith(".jsonl"))
      .map((path) => box.read(join(projects, path)))
      .join("");

  const { child, done } = claude.start("The cart total is off by a cent. Fix it.", { cwd: project });
  await until(() => /File created successfully at: [^"]*cart\.test\.js/.test(written()));
  await box.idle();
  child.kill("SIGKILL");
  await done;
  expect(box.lines()).toEqual([]);
  isSecondSession = true;
  await claude.session("Say hello.", { cwd: project });

  expect(box.lines()).toHaveLength(2);
  expect(box.notes()).toHaveLength(1);
});
