import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { backendContract } from "../search/backend-contract.js";
import { PETS, PETS_PROMPT } from "../support/meaning.js";
import { PATIENT, READING, relayTo, SHARING, Teammate } from "../support/postgres-team.js";
import { query, RealPostgres } from "../support/real-postgres.js";
import { CART, CART_PROMPT, WEBHOOK, WEBHOOK_PROMPT } from "../support/recall.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { modelProcesses, turnSemanticOn } from "../support/semantic.js";
import { Transcript } from "../support/transcript.js";

let server;
beforeAll(async () => {
  server = await RealPostgres.create();
});
afterAll(() => server?.remove());

/** Alice shares her vault as "team", and Bob searches it without a clone. */
async function team(settings, options) {
  const database = await server.teamDatabase(undefined, options);
  const alice = new Teammate(database.urlOf("alice"), { ...SHARING, ...settings });
  return { database, alice, bob: new Teammate(database.urlOf("bob"), READING) };
}

const count = async (database, table) =>
  Number((await database.query(`SELECT count(*) FROM memento.${table}`))[0].count);
const sessionsFound = async (box, text) =>
  (await box.json(["search", "--sessions", text])).map(({ session_id }) => session_id);
const chat = () =>
  new Transcript()
    .user("Which port does the dev server use?")
    .assistant("It listens on 3100.")
    .user("Why do customers get charged twice?")
    .assistant(`The provider retries webhooks. ${GITHUB_TOKEN}`);

describe("a shared vault, for its owner", () =>
  backendContract(async (settings) => {
    const { alice } = await team(settings, { pgvector: false });
    return { writer: alice, reader: alice, publish: () => alice.batch("search", ["anything"]) };
  }));

describe("a shared vault, for a teammate without its files", () =>
  backendContract(async (settings) => {
    const { alice, bob } = await team(settings, { pgvector: false });
    return { writer: alice, reader: bob, publish: () => alice.json(["work"]) };
  }));

test("only what is shared goes up, redacted; vaults stay apart; unsharing leaves no row", async () => {
  const { database, alice, bob } = await team({ postgres_share: [] });
  alice.note("cart", { ...CART, body: `${CART.body} ${GITHUB_TOKEN} <private>walrus</private>` });
  alice.note(`key ${GITHUB_TOKEN}`, { title: "Deploy keys" });
  bob.note("webhook", WEBHOOK);
  const whyNot = /^Nothing is uploaded to PostgreSQL .* postgres_share/;
  expect((await alice.run(["reindex"])).stderr).toMatch(whyNot);
  expect(await alice.run(["search", "cents"])).toMatchObject({
    stdout: expect.stringContaining(CART.title),
    stderr: expect.stringMatching(whyNot),
  });
  expect((await alice.json(["status"])).postgres_problem).toMatch(whyNot);
  alice.configure({ postgres_share: ["~/mistyped"] });
  expect((await alice.run(["reindex"])).stderr).toMatch(/no folder .*mistyped to upload/);
  expect(await count(database, "contents")).toBe(0);

  alice.configure(SHARING);
  bob.configure({ postgres_share: [{ path: "~/memento", name: "bob" }] });
  expect((await alice.index()).postgres.shared).toMatchObject([{ name: "team", notes: 2 }]);
  expect(await bob.search("cents stripe")).toHaveLength(2);
  expect(await alice.search("cents stripe")).toEqual(["notes/cart"]);
  expect(await alice.search("deploy keys")).toEqual([`notes/key ${GITHUB_TOKEN}`]);
  expect((await bob.json(["cat", "postgres:team/notes/cart"])).text).toContain(CART.body);
  expect((await alice.run(["cat", "postgres:bob/notes/webhook"])).stderr).toContain("not a vault that you search");
  expect(database.dump()).not.toMatch(new RegExp(`walru|my home|${SECRET_TRACE.source}`, "i"));

  bob.configure(SHARING);
  expect((await bob.run(["reindex"])).stderr).toContain('Another vault is shared as "team"');
  alice.configure({ postgres_share: [], search_backend: "local" });
  expect(await alice.diagnoses()).toEqual(['problem: The server still has a copy of "team" that is no longer shared.']);
  await alice.json(["work"]);
  for (const table of ["vaults", "files", "contents", "texts", "frequencies"])
    expect(await count(database, table)).toBe(0);
});

test("first starts at once make one schema, uploads at once keep exact counts, and a newer schema is refused", async () => {
  const database = await server.teamDatabase();
  const clones = ["alice", "bob", "alice", "bob"].map(
    (login) => new Teammate(database.urlOf(login), SHARING, "one vault"),
  );
  for (const [number, clone] of clones.entries()) {
    for (let at = 0; at < 300; at++)
      clone.note(`n${at}`, { title: `Rule ${at}`, body: `Variant v${at % 2 && number}.` });
  }

  await Promise.all(clones.map((clone) => clone.index()));

  expect(await database.query("SELECT notes FROM memento.vaults")).toEqual([{ notes: 150 + 150 * 4 }]);
  const recounted =
    "SELECT token, count(*) FROM memento.contents, unnest(tsvector_to_array(tokens)) AS token GROUP BY 1";
  expect(
    await database.query(`(${recounted}) EXCEPT SELECT token COLLATE "default", notes FROM memento.frequencies`),
  ).toEqual([]);
  expect(
    await clones[1].batch("search", ["v1", "v2"], "--limit", "500").then((all) => all.map((found) => found.length)),
  ).toEqual([150, 0]);

  await database.query("UPDATE memento.version SET version = version + 1");
  const { code, stderr } = await clones[0].run(["reindex"]);
  expect([code, stderr]).toEqual([
    1,
    "memento: The schema in PostgreSQL was written by a newer Memento. Upgrade Memento to use it.\n",
  ]);
});

async function twoClones() {
  const { database, alice, bob } = await team();
  alice.note("cart", CART);
  alice.note("webhook", WEBHOOK);
  alice.commit("2026-01-01T00:00:00Z");
  const stale = new Teammate(database.urlOf("bob"), SHARING);
  cpSync(alice.vault, stale.vault, { recursive: true });
  return { database, alice, bob, stale };
}

test("each clone finds its own commit, and others the furthest, whoever uploads last", async () => {
  const { database, alice, bob, stale } = await twoClones();
  alice.note("cart", { title: "Baskets expire" });
  alice.commit("2026-01-02T00:00:00Z");
  rmSync(alice.resolve("notes/webhook.md"));
  alice.commit("2026-01-03T00:00:00Z");
  stale.note("later", { title: "Written without a pull" });
  stale.commit("2026-01-04T00:00:00Z");
  await alice.index();
  await stale.index();

  const counts = async (box) =>
    (await box.batch("search", ["baskets", "cents", "stripe"])).map((found) => found.length);
  expect(await Promise.all([alice, stale, bob].map(counts))).toEqual([
    [1, 0, 0],
    [0, 1, 1],
    [1, 0, 0],
  ]);

  await database.query("UPDATE memento.copies SET seen = now() - interval '61 days'");
  await stale.index();
  expect(await count(database, "copies")).toBe(2);
  await database.query("UPDATE memento.copies SET seen = now() - interval '61 days'");
  await alice.index();
  expect(database.dump()).not.toMatch(/stripe/i);
});

test("reindex mends what was lost on the server", async () => {
  const { database, alice, bob } = await team();
  alice.note("cart", CART);
  await alice.index();
  for (const damage of ["TRUNCATE memento.texts, memento.frequencies", "DROP SCHEMA memento CASCADE"]) {
    await database.query(damage);
    await alice.index();
    expect(await bob.search("cents")).toEqual(["notes/cart"]);
  }
});

test("what is forgotten while the server is down goes later, from every clone's copy, and stays away", async () => {
  const { database, alice, stale } = await twoClones();
  await Promise.all([alice.index(), stale.index()]);
  await server.stop();
  const { code, stdout, stderr } = await alice.run(["forget", "notes/webhook", "--yes"]).finally(() => server.start());
  expect([code, stdout + stderr]).toEqual([expect.any(Number), expect.stringContaining("PostgreSQL still has it")]);
  await alice.idle();

  await alice.json(["work"]);
  await stale.index();

  expect(database.dump()).not.toMatch(/stripe|webhook/i);
  expect(await stale.search("cents")).toEqual(["notes/cart"]);
});

test("a forget that is killed as soon as the note is gone still takes it from every clone's copy", async () => {
  const { database, alice, stale } = await twoClones();
  await Promise.all([alice.index(), stale.index()]);
  const env = {
    NODE_OPTIONS: `--require "${join(import.meta.dirname, "../support/faults.cjs")}"`,
    FAULT_IN: "memento",
    FAULT_KIND: "kill",
    FAULT_LOG: join(alice.root, "faults"),
    FAULT_ONCE_GONE: alice.resolve("notes/webhook.md"),
  };
  expect((await alice.run(["forget", "notes/webhook", "--yes"], { env })).signal).toBe("SIGKILL");
  expect(database.dump()).toMatch(/stripe|webhook/i);

  await alice.json(["work"]);

  expect(database.dump()).not.toMatch(/stripe|webhook/i);
});

test("a server that stops mid-run costs a line, and is caught up with when it is back", async () => {
  const { database, alice, bob } = await team();
  alice.note("cart", CART);
  await alice.index();
  const [own, other] = await Promise.all([alice.serve(), bob.serve()]);
  expect(await other.prompt(CART_PROMPT)).toContain("postgres:team/notes/cart.md");
  const [{ path }] = await other.call("search", { query: "cents" });
  expect((await other.call("get", { path })).content).toContain(CART.body);

  for (let at = 0; at < 1000; at++) alice.note(`n${at}`, { title: `Rule ${at}` });
  const upload = alice.start(process.execPath, [join(import.meta.dirname, "../../dist/memento.cjs"), "reindex"]);
  await new Promise((resolve) => upload.child.stderr.once("data", resolve));
  await server.stop();
  try {
    expect(await upload.done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("PostgreSQL cannot be reached"),
    });
    expect(await own.prompt(CART_PROMPT)).toContain("notes/cart.md");
    expect(await other.prompt(CART_PROMPT)).toBe("");
    expect(await own.call("search", { query: "cents" })).toMatchObject([{ path: "notes/cart.md" }]);
    expect(await alice.run(["search", "cents"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(CART.title),
      stderr: expect.stringMatching(/^Only the local index was searched\. PostgreSQL cannot be reached.*\n$/),
    });
    expect(await alice.diagnoses()).toEqual(["problem: PostgreSQL cannot be reached"]);
  } finally {
    await server.start();
  }

  await alice.onStart();
  expect(await count(database, "files")).toBe(1001);
  expect(await other.prompt(CART_PROMPT)).toContain("postgres:team/notes/cart.md");
  expect((await alice.diagnoses())[1]).toBe('ok: ~/memento is shared as "team": 1001 files');
});

test("a prompt does not wait past its deadline for a server that hangs", async () => {
  const { database, alice, bob } = await team();
  alice.note("cart", CART);
  bob.note("webhook", WEBHOOK);
  await Promise.all([alice.index(), bob.index()]);
  const relay = await relayTo(database.urlOf("bob"));
  bob.env.MEMENTO_POSTGRES_URL = relay.url;
  const { prompt } = await bob.serve();
  expect(await prompt(CART_PROMPT)).toContain(CART.title);

  relay.hangs = true;
  bob.configure({ postgres_deadline_ms: 50, postgres_timeout_seconds: 90 });

  expect(await prompt(WEBHOOK_PROMPT)).toContain(WEBHOOK.title);
  expect(bob.read(join(bob.state, "logs/capture.jsonl"))).toContain("did not answer in time");
});

test("an upload gives up on a server that hangs in the middle, and `status` says so until it is made up for", async () => {
  const { database, alice } = await team({ postgres_timeout_seconds: 2 });
  alice.note("cart", CART);
  const relay = Object.assign(await relayTo(database.urlOf("alice")), { hangsAt: "json_to_recordset" });

  const { code, stderr } = await alice.run(["reindex"], { env: { MEMENTO_POSTGRES_URL: relay.url } });

  expect([code, stderr]).toEqual([1, expect.stringContaining("did not answer in time")]);
  expect((await alice.run(["status"])).stdout).toContain("The last upload failed: PostgreSQL did not answer");
  alice.configure(PATIENT);
  await alice.json(["work"]);
  expect(await count(database, "files")).toBe(1);
  expect((await alice.json(["status"])).postgres_problem).toBeNull();
});

test("a worker does not upload what stopped being shared while it ran", async () => {
  const { database, alice } = await team();
  alice.note("cart", CART);
  await alice.index();
  const relay = await relayTo(database.urlOf("alice"));
  // The worker's first upload has begun, and its second is yet to come.
  relay.onConnection = () => alice.configure({ postgres_share: [] });
  alice.env.MEMENTO_POSTGRES_URL = relay.url;

  await alice.onStart();

  expect(await count(database, "files")).toBe(0);
});

test("the secrets and private passages of a search or a prompt do not reach the server", async () => {
  const { database, alice, bob } = await team();
  alice.note("cart", CART);
  await alice.index();
  const relay = await relayTo(database.urlOf("bob"));
  bob.env.MEMENTO_POSTGRES_URL = relay.url;
  bob.configure({ postgres_archive: true });
  const hidden = `<private>zanzibar</private> ${GITHUB_TOKEN}`;
  // Only the ends and the errors of a long prompt are searched, and neither tag is among them.
  const log = "    at run (cart.js:1:1)\n".repeat(200);
  const long = `${CART_PROMPT}\n${log}<private>\nError: zanzibar\n</private>\n${log}`;
  const { call, prompt } = await bob.serve();

  expect(await bob.search(`cents ${hidden}`)).toEqual(["notes/cart"]);
  expect(await bob.search(`unheard ${hidden}`)).toEqual([]);
  expect(await call("search", { query: `cents ${hidden}` })).toHaveLength(1);
  expect(await sessionsFound(bob, `invoices ${hidden}`)).toEqual([]);
  await bob.json(["recall", long]);
  await prompt(`${CART_PROMPT} webhook ${hidden}`);

  for (const word of ["unheard", "invoic", "webhook"]) expect(relay.sent).toContain(word);
  expect(relay.sent).not.toMatch(new RegExp(`zanzibar|${GITHUB_TOKEN.slice(4)}`, "i"));
});

test("a person's archive follows them to another machine, and to nobody else", async () => {
  const database = await server.teamDatabase();
  const machine = (login, email) => {
    const box = new Teammate(database.urlOf(login), { postgres_archive: true, llm_backend: "offline" }, "one vault");
    box.git(["config", "--global", "user.email", email]);
    return box;
  };
  const [laptop, desktop] = [machine("alice", "a@example.invalid"), machine("alice", "a@example.invalid")];
  const session = chat();
  laptop.configure({ ...SHARING, postgres_archive: false });
  await laptop.capture(session);
  expect(await count(database, "turns")).toBe(0);
  const local = await laptop.json(["search", "--sessions", "charged twice"]);

  laptop.configure({ postgres_archive: true });
  await laptop.json(["work"]);

  expect(local).toHaveLength(1);
  expect(await desktop.json(["search", "--sessions", "charged twice"])).toEqual(local);
  expect(await sessionsFound(machine("bob", "a@example.invalid"), "charged twice")).toEqual([]);
  expect(await sessionsFound(machine("alice", "b@example.invalid"), "charged twice")).toEqual([]);
  expect(await query(database.urlOf("bob"), "SELECT * FROM memento.turns")).toEqual([]);
  expect(database.dump()).not.toMatch(SECRET_TRACE);

  const second = new Transcript().user("Where do the invoices go?").assistant("To the ledger.");
  await laptop.capture(second);
  await laptop.json(["forget", "--session", session.id, "--yes"]);
  expect(await sessionsFound(desktop, "charged invoices")).toEqual([second.id]);
  laptop.configure({ postgres_archive: false });
  await laptop.json(["work"]);
  expect(await count(database, "sessions")).toBe(0);
});

test.each(["session", "note"])(
  "forgetting a %s takes it from the archive that another machine uploaded",
  async (kind) => {
    const database = await server.teamDatabase();
    const [laptop, desktop] = [1, 2].map(() => {
      const box = new Teammate(
        database.urlOf("alice"),
        { postgres_archive: true, llm_backend: "offline" },
        "one vault",
      );
      box.git(["config", "--global", "user.email", "a@example.invalid"]);
      box.git(["init"]);
      return box;
    });
    const session = new Transcript().user("We decided to feed the pangolin job at night.").assistant("Noted.");
    const other = chat();
    const [path] = (await laptop.capture(session, "--force")).notes;
    await laptop.capture(other);
    await laptop.json(["work"]);
    desktop.write(path, laptop.read(path));
    expect(await sessionsFound(desktop, "pangolin")).toEqual([session.id]);

    await desktop.json(["forget", ...(kind === "note" ? [path] : ["--session", session.id]), "--yes"]);

    expect(database.dump()).not.toContain("pangolin");
    expect(await sessionsFound(desktop, "charged twice")).toEqual([other.id]);
  },
);

test("comments stay at home, and doctor tells of a copy that outlives the back end", async () => {
  const { database, alice } = await team();
  alice.note("cart", {
    ...CART,
    body: "Sum in cents. <!-- zanzibar --> %% timbuktu %% Write `<!-- kept -->` for that.",
  });
  await alice.index();
  expect(database.dump()).toContain("<!-- kept -->");
  expect(database.dump()).not.toMatch(/zanzibar|timbuktu/);
  alice.configure({ ...SHARING, search_backend: "local" });
  expect(await alice.diagnoses()).toEqual([expect.stringMatching(/^note: The server still has "team"/)]);
});

test("once a plain repository's history is begun anew, its new clones can share it", async () => {
  const database = await server.teamDatabase();
  const member = (login, from) => {
    const box = new Teammate(database.urlOf(login), SHARING);
    rmSync(box.vault, { recursive: true });
    if (from) cpSync(from.vault, box.vault, { recursive: true });
    return box;
  };
  const alice = member("alice");
  alice.note("cart", CART);
  alice.commit("2026-01-01T00:00:00Z");
  await alice.index();
  await member("bob", alice).index();
  rmSync(alice.resolve(".git"), { recursive: true });
  alice.commit("2026-02-01T00:00:00Z");
  await alice.index();

  expect((await member("bob", alice).json(["reindex"])).postgres.shared).toMatchObject([{ name: "team" }]);
});

test("notes and sessions are found by meaning, through the HNSW index, with the local scores", async () => {
  const { database, alice, bob } = await team({
    postgres_archive: true,
    llm_backend: "offline",
    semantic_deadline_ms: 90_000,
  });
  bob.configure({ semantic_deadline_ms: 90_000 });
  for (const [name, note] of Object.entries({ cart: CART, webhook: WEBHOOK, pets: PETS })) alice.note(name, note);
  const session = chat();
  await alice.capture(session);
  await Promise.all([alice, bob].map(turnSemanticOn));

  const [onServer] = await alice.batch("search", [PETS_PROMPT]);
  expect(await sessionsFound(alice, "duplicate billing of buyers")).toContain(session.id);
  const { prompt, call, pid } = await bob.serve();
  expect(await prompt(PETS_PROMPT)).toContain("postgres:team/notes/pets.md");
  expect((await call("search", { query: "puppy food" }))[0].path).toBe("postgres:team/notes/pets.md");
  if (process.platform === "linux")
    expect(readFileSync(`/proc/${modelProcesses(pid)[0]}/environ`, "utf8")).not.toContain(server.password);

  alice.configure({ search_backend: "local" });
  const [[local]] = await alice.batch("search", [PETS_PROMPT]);
  expect(onServer[0]).toEqual({ ...local, id: "notes/pets", score: expect.closeTo(local.score, 1) });
  const [graph] = await database.query("SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname LIKE 'graph%'");
  expect(Number(graph.idx_scan)).toBeGreaterThan(0);
});
