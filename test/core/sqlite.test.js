import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Database } from "../../src/core/sqlite.js";

test("a prepared statement survives garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const database = new Database(":memory:");
  database.exec("CREATE VIRTUAL TABLE texts USING fts5(body); INSERT INTO texts VALUES ('integer cents')");
  for (let round = 0; round < 3; round++) {
    expect(database.all("SELECT body FROM texts WHERE texts MATCH ?", "cents")).toEqual([{ body: "integer cents" }]);
    collect();
    await new Promise(setImmediate);
  }
});

test("a transaction that throws changes nothing", () => {
  const database = new Database(":memory:");
  database.exec("CREATE TABLE numbers (n UNIQUE)");
  const insertTwice = () => [1, 1].map((n) => database.run("INSERT INTO numbers VALUES (?)", n));
  expect(() => database.transaction(insertTwice)).toThrow(/UNIQUE/);
  expect(database.all("SELECT n FROM numbers")).toEqual([]);
});
