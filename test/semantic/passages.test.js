import fc from "fast-check";
import { expect, test } from "vitest";
import { passagesOf } from "../../src/semantic/passages.js";
import { queryText } from "../../src/semantic/query-text.js";

test("a note is its title, then its prose under that title, without markup or related notes", () => {
  const body = "# Retries\n\nSee [the guide](https://example.com/a) on **backoff**.\n\n## Related\n\n- [[queues]]\n";
  expect(passagesOf({ title: "Retries", body })).toEqual(["Retries", "Retries. See the guide on backoff."]);
  expect(passagesOf({ title: "Empty", body: "" })).toEqual(["Empty"]);
});

test("passages are short, and lose no word of any prose", () => {
  const piece = fc.constantFrom("word", "缓存", "😀".repeat(300), "x".repeat(900), " ", ". ", "\n", "\n\n");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const passages = passagesOf({ title: "T", body: pieces.join("") }).slice(1);
      const unspaced = (text) => text.replace(/\s/g, "");
      expect(unspaced(passages.map((text) => text.slice("T. ".length)).join(""))).toBe(unspaced(pieces.join("")));
      for (const text of passages) expect([...text].length).toBeLessThan(430);
    }),
  );
});

test("the gist of a prompt keeps its words around a long paste", () => {
  const gist = queryText(`The build hangs.\n\`\`\`\n${"at step 1\n".repeat(500)}\`\`\`\nWhy is that?`);
  expect(gist).toMatch(/^The build hangs\. at step 1 .{0,130} Why is that\?$/);
});
