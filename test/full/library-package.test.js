import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { say, startMessagesApi, useTool } from "../support/messages-api.js";
import { toolResults } from "../support/real-claude.js";
import { REPOSITORY, Sandbox } from "../support/sandbox.js";

test("the example type-checks and runs against the packed package", async () => {
  const box = new Sandbox();
  const app = box.repository("app");
  const source = join(box.root, "package");
  const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
  // Packing builds again, which must not happen under the other tests' feet; so a copy without scripts is packed.
  const { scripts: _scripts, ...manifest } = JSON.parse(box.read(join(REPOSITORY, "package.json")));
  mkdirSync(source);
  for (const part of manifest.files) cpSync(join(REPOSITORY, part), join(source, part), { recursive: true });
  box.write(join(source, "package.json"), JSON.stringify(manifest));
  const tarball = join(source, run("npm", ["pack", "--silent"], source).trim());
  const pinned = (name) => `${name}@${manifest.dependencies[name] ?? manifest.devDependencies[name]}`;
  box.write(join(app, "package.json"), JSON.stringify({ type: "module" }));
  const packages = [tarball, pinned("@anthropic-ai/sdk"), pinned("@types/node")];
  run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", ...packages], app);
  cpSync(join(REPOSITORY, "examples/assistant.ts"), join(app, "assistant.ts"));
  // Types that had decayed to `any` would let the example pass too.
  box.write(
    join(app, "misuse.ts"),
    `import { MementoError, openVault } from "memento";
     // @ts-expect-error a draft needs a body
     await (await openVault()).save({ title: "x" }).catch((error) => error instanceof MementoError && error.hint);`,
  );
  const flags = "--strict --module nodenext --target es2023 --types node --skipLibCheck".split(" ");
  const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
  expect(await box.exec("node", [tsc, ...flags, "assistant.ts", "misuse.ts"], { cwd: app })).toMatchObject({
    code: 0,
    stdout: "",
  });

  await box.json(["new", "Sum cart totals in integer cents", "--stdin"], { input: "Floats made cart totals drift." });
  box.write("core/identity.md", "I run a small shop.\n");
  const remember = useTool("memory", {
    command: "create",
    path: "/memories/user.md",
    file_text: "Asks about carts.\n",
  });
  const api = await startMessagesApi((body) => (toolResults(body).length === 0 ? remember : say("In cents.")));
  onTestFinished(api.close);
  const env = { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: "dummy" };

  const result = await box.exec("node", ["assistant.js", "How do we sum cart totals in cents?"], { cwd: app, env });

  expect(result).toMatchObject({ code: 0, stdout: "In cents.\n", stderr: "" });
  expect(api.requests[0].body.system).toContain("I run a small shop.");
  expect(api.requests[0].body.messages[0].content).toContain("Floats made cart totals drift.");
  expect(box.git(["show", "HEAD:agent-memory/user.md"])).toBe("Asks about carts.");
});
