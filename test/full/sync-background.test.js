import { spawn } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Machine, sharing } from "../support/machines.js";
import { filesUnder, until } from "../support/sandbox.js";
import { Transcript } from "../support/transcript.js";

const AUTO = { auto_sync: true, llm_backend: "offline" };
const PASSWORD = "plum-tree-ladder";
const talk = () => new Transcript().user("Hello there").assistant("Hello.");
const script = (machine, name, body) => machine.write(join(machine.bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
const problemOf = async (machine) => (await machine.json(["status"])).sync.problem;

async function startSession(machine, options) {
  await machine.hook("session-start", { session_id: "s", cwd: machine.home, source: "startup" }, options);
  await machine.idle();
}

/** Serves the machine's bare repositories over HTTP on loopback, to those who know the password. */
async function serve(machine) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`ada:${PASSWORD}`)}`)
      return response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
    const [PATH_INFO, QUERY_STRING = ""] = request.url.split("?");
    const call = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const env = {
      ...machine.env,
      ...call,
      GIT_PROJECT_ROOT: machine.root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "ada",
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin.on("error", () => {}));
    const answer = Buffer.concat(await backend.stdout.toArray());
    const end = answer.indexOf("\r\n\r\n");
    response.writeHead(200, answer.toString("latin1", 0, end).split(/\r\n|: /)).end(answer.subarray(end + 4));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("the worker pushes after a capture and pulls when a session starts, but only with a remote that was named", async () => {
  const machines = await sharing(2, undefined, AUTO);
  const [a, b] = machines;
  const [first, second] = [talk(), talk()];
  await a.endSession(first);
  await b.endSession(second);
  expect(a.git(["rev-parse", "main"], machines.remote)).toBe(a.git(["rev-parse", "HEAD"]));
  expect(b.lines()).toHaveLength(1);
  expect((await b.run(["doctor"])).stdout).toContain("no remote is named");

  await b.sync("--remote", "origin");
  await startSession(a);

  expect(a.lines().join()).toContain(second.id);
});

test("offline and a rejected push wait, show in status and doctor, and go through later", async () => {
  const machines = await sharing(1, undefined, AUTO);
  const { 0: a, remote } = machines;
  renameSync(remote, `${remote}.away`);
  await a.endSession(talk());
  expect((await a.run(["status"])).stdout).toMatch(/1 commit to push[\s\S]*Sync waits: There is no repository at/);

  renameSync(`${remote}.away`, remote);
  const hook = a.write(join(remote, "hooks/pre-receive"), "#!/bin/sh\necho 'Frozen until Monday' >&2\nexit 1\n", {
    mode: 0o755,
  });
  expect(await a.run(["sync"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^memento: The push was rejected .*Frozen until Monday.*\n$/),
  });
  expect((await a.run(["doctor"])).stdout).toContain("The push was rejected");

  rmSync(hook);
  await startSession(a);
  expect((await a.json(["status"])).sync).toMatchObject({ problem: null, unpushed: 0, auto: true });
});

test("nothing asks for a password, a helper still works, and one in the URL is in no log, status or vault", async () => {
  const a = await new Machine(AUTO).begin();
  const host = await serve(a);
  a.bare();
  const asked = join(a.root, "asked");
  const askpass = script(a, "askpass", `: > '${asked}'`);
  a.git(["config", "core.askPass", askpass]);
  const env = { GIT_ASKPASS: askpass, SSH_ASKPASS: askpass, VAULT_TOKEN: PASSWORD };

  const wrong = await a.run(["sync", "--remote", `http://ada:not-the-${PASSWORD}@${host}/remote.git`], { env });
  expect(wrong.stderr).toContain("Authentication failed");
  const right = await a.sync("--remote", `http://ada:${PASSWORD}@${host}/remote.git`);
  await a.endSession(talk());
  const status = await a.json(["status"]);
  expect(status.sync).toMatchObject({ unpushed: 0, problem: null });
  expect(JSON.stringify([wrong, right, status])).not.toContain(PASSWORD);
  const holders = filesUnder(a.home).filter((path) => a.read(join(a.home, path)).includes(PASSWORD));
  expect(holders).toEqual([expect.stringMatching(/^\.local\/state\/.*\/sync\.json$/)]);

  const mistyped = await a.run(["sync", "--remote", `http://ada:${PASSWORD}x@${host}/remote.git`], { env });
  expect(mistyped.stderr).toMatch(/Authentication failed.*still syncs/);
  expect(mistyped.stderr).not.toContain(PASSWORD);
  await a.sync();

  rmSync(join(a.home, holders[0]));
  await startSession(a, { env });
  expect([await problemOf(a), existsSync(asked)]).toEqual([expect.stringContaining("Authentication failed"), false]);
  a.git(["config", "credential.helper", script(a, "helper", 'echo username=ada; echo "password=$VAULT_TOKEN"')]);
  await startSession(a, { env });
  expect(await problemOf(a)).toBeNull();
});

test("ssh gets the agent and may not ask, and while it hangs neither a hook nor a write waits", async () => {
  const a = await new Machine(AUTO).begin();
  a.addTools("sleep");
  const [called, gate] = [join(a.root, "called"), join(a.root, "gate")];
  script(
    a,
    "ssh",
    `echo "$* $SSH_AUTH_SOCK $SSH_ASKPASS_REQUIRE" > '${called}'\nuntil [ -e '${gate}' ]; do sleep 0.05; done\necho 'ssh: Network is unreachable' >&2; exit 255`,
  );
  a.git(["remote", "add", "origin", "git@127.0.0.1:notes.git"]);
  a.git(["config", "memento.remote", "origin"]);

  await a.hook("session-start", { session_id: "s", cwd: a.home }, { env: { SSH_AUTH_SOCK: join(a.root, "agent") } });
  await until(() => existsSync(called));
  await a.save("Meanwhile", "Written while the network hangs.");
  expect(a.git(["status", "--porcelain"])).toBe("");
  a.write(gate, "");
  await a.idle();

  expect(a.read(called)).toMatch(/BatchMode=yes.*\/agent never/);
  expect(await problemOf(a)).toMatch(/^Could not reach .*Network is unreachable/);
});
