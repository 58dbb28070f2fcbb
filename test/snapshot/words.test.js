import fc from "fast-check";
import { expect, test } from "vitest";
import { extractFactsOffline } from "../../src/agents/snapshot/check-facts.ts";
import { reviseSnapshot } from "../../src/agents/snapshot/revise.ts";
import { outdates, saysTheSame } from "../../src/agents/stance.ts";
import { snapshotText } from "../../src/recall/snapshot.ts";
import { statementIn } from "../../src/triage/snapshot-statements.ts";
import { readSnapshot } from "../../src/vault/snapshot-facts.ts";
import "../support/seed.js";

const NO_VAULT = "/nonexistent";
const RULE = "From now on, always deploy with the blue script.";

function offlineFacts(message) {
  const statement = statementIn(message);
  return statement ? extractFactsOffline({ statement, project: "shop", known: [] }).map(({ text }) => text) : [];
}

test.each([
  ["Fix the test. Also, from now on use pnpm instead of npm. Thanks!", ["Use pnpm instead of npm."]],
  ["we are switching from REST to gRPC", ["We are switching from REST to gRPC."]],
  ["House rule: no default exports.", ["No default exports."]],
  ["Can you answer in German from now on?", ["Answer in German."]],
  ["From now on:\n- sign every commit\n- squash before merging", ["Sign every commit.", "Squash before merging."]],
  ["Here is the log:\n```\nboom\n```\nNever run `make clean` on CI.", ["Never run `make clean` on CI."]],
  [`Always pin versions.\n\n${"pasted line, always do that\n".repeat(40)}`, ["Always pin versions."]],
  ["From now on, update the docs too.\n\nFix the cart.", ["Update the docs too."]],
  ["From now on do it that way.", []],
  ["From now on, write `<Button>Save</Button>` in forms.", ["Write `<Button>Save</Button>` in forms."]],
  ["From now on, run ```npm test``` before you commit.", ["Run `npm test` before you commit."]],
  ["From now on, keep page titles out of <b>any bold text at all</b> in emails.", []],
  ["From now on never deploy the api to <private>acme</private> on Fridays.", []],
  ["Always delete the old branches\nexcept release ones.", ["Always delete the old branches except release ones."]],
  ["always sign commits\nfix the cart", ["Always sign commits."]],
  ["From now on, format dates as {year}-{month}", ["Format dates as {year}-{month}."]],
  ["From now on, put a plan in this order: goal, steps, risks.", ["Put a plan in this order: goal, steps, risks."]],
  ["From now on, you can force push. Just kidding.", []],
  ["We are considering switching from REST to gRPC.", []],
  ["From now on use the password hunter2-Xk29!aaZ for staging.", []],
])("without a model, %j gives %j", (message, facts) => expect(offlineFacts(message)).toEqual(facts));

test.each([
  "I hate emojis in commit messages.",
  "I use fish, not bash.",
  "In this repo, tests live next to the source.",
  "Every public function needs a docstring.",
  "The default branch is trunk now, not master.",
  "Our team decided against GraphQL.",
])("%j is left to a model to judge", (message) =>
  expect(statementIn(message)).toEqual({ text: message, outright: [] }),
);

test.each([
  ["a code block", `Explain:\n\`\`\`\n${RULE}\n\`\`\``],
  ["an unclosed code block", `Explain:\n~~~\n${RULE}`],
  ["indented code", `Explain:\n\n    ${RULE}`],
  ["a code span", "What prints `from now on, always retry`"],
  ["a block quotation", `> ${RULE}\n\nOdd.`],
  ["a quotation", `The banner should read "${RULE}"`],
  ["a mail", `Here is the email from ops:\n\nHi all,\n\n${RULE}`],
  ["a document", `# Contributing\n\n${RULE}`],
  ["a marked paste", `<pasted_content id="1">${RULE}\n\n${"words ".repeat(900)}</pasted_content>${" and".repeat(900)}`],
  ["an element", `<mail>\n${RULE}\n</mail>\nShorten it.`],
  ["the middle of a long paste", `Look.\n\n${"words\n".repeat(15)}${RULE}\n${"words\n".repeat(15)}\nWell?`],
  ["a log", `2026-01-02 10:00:01 WARN ${RULE}`],
  ["private text", `Go on. <private>${RULE}</private>`],
  ["unclosed private text", `Go on. <private>\n\n${RULE}`],
  ["a question", "Should we always use pnpm from now on?"],
  ["a passing instruction", "For now, always skip the slow tests."],
])("%s is no statement", (_, message) => expect(statementIn(message)).toBeUndefined());

test.each([
  ["We are switching from REST to gRPC.", "All new endpoints are REST.", "outdates"],
  ["We are switching from gRPC to GraphQL.", "We are switching from REST to gRPC.", "outdates"],
  ["We are switching from gRPC to REST.", "We are switching from REST to gRPC.", "outdates"],
  ["Use pnpm instead of npm.", "Always use npm.", "outdates"],
  ["Use Postgres for sessions instead of Redis.", "Use Redis for sessions.", "outdates"],
  ["Store sessions in Postgres instead of Redis.", "Store sessions in Redis.", "outdates"],
  ["You shouldn't use mocks in tests.", "Use mocks in tests.", "outdates"],
  ["No mocks in tests.", "Use mocks in tests.", "outdates"],
  ["Deploy without Docker.", "Deploy with Docker.", "outdates"],
  ["Staging is safe to reset.", "Staging isn't safe to reset.", "outdates"],
  ["Never replace Redis with Memcached.", "Use Redis for sessions.", "joins"],
  ["Indent with spaces.", "Indent with tabs.", "outdates"],
  ["Keep lines under 120 characters.", "Keep lines under 100 characters.", "outdates"],
  ["Never squash commits.", "Always squash commits.", "outdates"],
  ["Always squash commits.", "Never squash commits.", "outdates"],
  ["Always use pnpm.", "Use pnpm instead of npm.", "repeats"],
  ["Please never push to main", "Never push to main.", "repeats"],
  ["Run the linter before committing.", "Run the tests before committing.", "joins"],
  ["Never use mocks in integration tests.", "Use mocks in unit tests.", "joins"],
  ["We are switching from REST to gRPC for internal services.", "Use REST for the public API.", "joins"],
  ["Always publish to npm with provenance.", "Use pnpm, not npm.", "joins"],
  ["Never push to production.", "Never push to main.", "joins"],
])("%j beside %j: %s", (fact, known, relation) => {
  expect([saysTheSame(fact, known), outdates(fact, known)]).toEqual([relation === "repeats", relation === "outdates"]);
});

test("whatever is added, the user's bytes stay, a session's share fits, and adding again changes nothing", () => {
  const pieces = [
    "<!--",
    "-->",
    "%%",
    "`",
    "[shop]",
    "[[a]]",
    "# ",
    "- ",
    "\\",
    "<b>",
    "é",
    "日本",
    "$&",
    "never",
    "tabs",
  ];
  const words = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.stringMatching(/^[a-z]{3,20}$/)), {
    maxLength: 25,
    size: "max",
  });
  const said = fc.record({ words, project: fc.constantFrom("shop", "blog") });
  const own = fc.constantFrom(
    "",
    "No line end",
    "# Mine\r\n\r\n- Tabs.\r\n",
    "## Project: shop\n- Ours.\n",
    "<!-- open\n",
  );
  fc.assert(
    fc.property(own, fc.array(said, { maxLength: 40, size: "max" }), (start, statements) => {
      let file = start;
      for (const [at, { words, project }] of statements.entries()) {
        const statement = { outright: [`Always mind rule${at} ${words.join(" ")}`] };
        for (const fact of extractFactsOffline({ statement, project, known: [] })) {
          const occasion = { session: `s${at}`, time: 1e12 + at * 5500, project };
          const revision = reviseSnapshot(NO_VAULT, file, fact, occasion);
          file = revision.file;
          expect(reviseSnapshot(NO_VAULT, file, fact, occasion).file).toBe(file);
          const given = snapshotText(NO_VAULT, file, project);
          expect(given.length).toBeLessThanOrEqual(2500);
          expect(given.includes(`rule${at} `) || given.includes(`rule${at}.`)).toBe(revision.outcome === "added");
          expect(given).not.toContain("memento:");
        }
      }
      expect(file.startsWith(start)).toBe(true);
      const added = readSnapshot(file.slice(start.length)).filter((line) => !line.isHeading);
      expect(added.filter((line) => !line.isOurs)).toEqual([]);
    }),
    { numRuns: 12 },
  );
});

test("a rule turned around is no repeat, and a switch that is called off outdates nothing", () => {
  expect(saysTheSame("Deploy the api before the site.", "Deploy the site before the api.")).toBe(false);
  expect(saysTheSame("I prefer tabs to spaces.", "I prefer spaces to tabs.")).toBe(false);
  expect(outdates("I prefer tabs to spaces.", "I prefer spaces to tabs.")).toBe(true);
  expect(outdates("We are not switching from REST to gRPC.", "Use REST.")).toBe(false);
});
