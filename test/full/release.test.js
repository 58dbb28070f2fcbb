import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { missingFrom, recordIfAsked } from "../release/recordings.js";
import { packHome, storedHome, unpackHome } from "../release/stored-home.js";
import { Tour } from "../release/tour.js";
import { Teammate } from "../support/postgres-team.js";
import { RealPostgres } from "../support/real-postgres.js";
import { Sandbox } from "../support/sandbox.js";

/** Each test has a server of its own, so that its database and logins have the names that were recorded. */
async function openDatabase() {
  const server = await RealPostgres.create();
  onTestFinished(() => server.remove());
  const run = (program, ...args) =>
    execFileSync(join(server.bin, program), [...args, server.url("team1")], { encoding: "utf8", env: {} });
  return { ...(await server.teamDatabase()), run };
}

test("every JSON field and library export of each release is still there", async () => {
  const [box, database] = [new Sandbox(), await openDatabase()];
  const fields = await new Tour(box, database).take();
  recordIfAsked("home.json", () => {
    box.write(join(box.home, "postgres.sql"), database.run("pg_dump"));
    return JSON.stringify(packHome(box), null, 2);
  });
  expect(missingFrom("answers", fields)).toEqual([]);
});

test("what 0.2.0 uploaded to PostgreSQL is found, and what it had yet to withdraw goes", async () => {
  const [box, database] = [unpackHome(storedHome("0.2.0")), await openDatabase()];
  database.run("psql", "--set=ON_ERROR_STOP=1", "--file", join(box.home, "postgres.sql"));
  expect(database.dump()).toContain("walrus");

  box.env.MEMENTO_POSTGRES_URL = database.urlOf("alice");
  await box.json(["config", "set", "search_backend", "postgres"]);
  await box.json(["config", "set", "postgres_share", "[~/memento]"]);
  await box.json(["reindex"]);
  expect(database.dump()).not.toContain("walrus merger");
  expect(await database.query("SELECT count(*)::int FROM memento.copies")).toEqual([{ count: 1 }]);

  const bob = new Teammate(database.urlOf("bob"), { postgres_vaults: ["memento"] });
  expect((await bob.json(["search", "fortnight"])).map(({ title }) => title)).toContain("Keep logs for a fortnight");
});
