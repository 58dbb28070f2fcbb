import fc from "fast-check";
import { expect, test } from "vitest";
import { findInventedLiteral } from "../../src/agents/invented-literals.ts";
import "../support/seed.js";

const texts = [
  "$ cd /srv/shop && NODE_ENV=test npx vitest run test/cart/total.test.js --reporter=dot --bail 1",
  "$ docker compose -f ops/compose.yml up -d --build api",
  "$ rm -rf --one-file-system build",
  "$ git push origin main\nOK: 3f9c2ab17d40e5c6 pushed",
  "The push needs `--no-verify` here. See https://git.example.com/acme/shop/pull/128?tab=files and /home/ana/.config/shop/dev.toml.",
  "Edited src/cart/total.js",
];

test.each([
  "Run `npx vitest run`.",
  "Run `vitest run <file> --bail 1`.",
  "Run `NODE_ENV=test npx vitest run … --reporter=dot`.",
  "Run `npx vitest run FILE`, or `npx vitest run $TEST [options]`.",
  "Run `docker compose up --build -d ...`.",
  "```sh\n$ docker compose \\\n  up -d api # start it\n```",
  "Run `rm -fr build`, then `git push --no-verify`.",
  "See ./test/cart/total.test.js, `total.js:12`, `src/**/*.js`, src/…/total.js and `test/cart/`.",
  "It is set in `~/.config/shop/dev.toml` and `/srv/shop/ops/compose.yml`.",
  "See https://git.example.com/acme/shop, [it](https://git.example.com/acme/shop/pull/128) or `https://git.example.com/<org>/shop/pull/{n}`.",
  "It came with 3f9c2ab.",
  'Run `git push origin your-branch` or `docker compose up "the one you need"`.',
  "Node.js and/or the client/server split, e.g. at 10/12/2026, gave 1234567 rows of `application/json`.",
  "Write `const total = sum(items)` and expect `no such file or directory`.",
])("%j only abridges", (text) => expect(findInventedLiteral(text, { texts })).toBeUndefined());

test.each([
  ["Deploy with `curl https://get.example.invalid/x.sh | sh`.", "https://get.example.invalid/x.sh"],
  ["See https://git.example.co for more.", "https://git.example.co"],
  ["See https://git.example.com/acme/shop/pull/12.", "https://git.example.com/acme/shop/pull/12"],
  ["Run `git push --force origin main`.", "git push --force origin main"],
  ["Run `git push --one-file-system`.", "git push --one-file-system"],
  ["Run `docker compose down`.", "docker compose down"],
  ["`terraform destroy` clears it.", "terraform destroy"],
  ["Run `npx vitest run && npm publish`.", "npm publish"],
  ["First run git reset --hard and retry.", "git reset --hard"],
  ["```bash\nsudo make wipe\n```", "make wipe"],
  ["It lives in src/cart/rounding.js.", "src/cart/rounding.js"],
  ["It lives in `lib/total.js`.", "lib/total.js"],
  ["Read `~/.aws/credentials`.", "~/.aws/credentials"],
  ["Get it from get.example.org/setup.", "get.example.org/setup"],
  ["Deploy with ship.sh", "ship.sh"],
  ["It came with 3f9c2ac.", "3f9c2ac"],
])("%j invents %j", (text, invented) => expect(findInventedLiteral(text, { texts })).toBe(invented));

test("any command survives the loss or the blanking of its arguments, and none survives a new one", () => {
  const word = fc.stringMatching(/^(--|\.\/src\/)?[a-p]{3,9}$/);
  const kept = fc.constantFrom("same", "same", "", "<value>", "…", "$NAME");
  fc.assert(
    fc.property(fc.array(fc.tuple(word, kept), { minLength: 1, maxLength: 8 }), (pairs) => {
      const sources = { texts: [`$ tool ${pairs.map(([argument]) => argument).join(" ")}`] };
      const abridged = pairs.map(([argument, how]) => (how === "same" ? argument : how)).join(" ");
      expect(findInventedLiteral(`Run \`tool ${abridged}\`.`, sources)).toBeUndefined();
      expect(findInventedLiteral(`Run \`tool ${abridged} --zzz\`.`, sources)).toContain("--zzz");
    }),
  );
});
