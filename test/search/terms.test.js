import fc from "fast-check";
import { expect, test } from "vitest";
import { stem } from "../../src/search/stem.js";
import { synonymsOf } from "../../src/search/synonyms.js";
import { contentTerms } from "../../src/search/terms.js";

test.each([
  ["The caches weren't cleared", ["cach", "clear"]],
  ["getUserById", ["getuserbyid", "get", "user", "id"]],
  ["DEC-0054", ["dec0054", "dec", "0054"]],
  ["C++ and C#", ["c++", "c#"]],
  ["Node 22.13 on port 8080", ["node", "22.13", "port", "8080"]],
  ["Café ＡＰＩ Straße", ["cafe", "api", "strass"]],
  ["用Redis缓存数据", ["用", "redi", "缓存", "存数", "数据"]],
  ["Привет, мир 🎉", ["привет", "мир"]],
])("the terms of %s", (text, terms) => {
  expect(contentTerms(text)).toEqual(terms);
});

test.each([
  ["apply_secrets", "applySecrets"],
  ["apply-secrets", "APPLY_SECRETS"],
  ["résumé", "re\u0301sume\u0301"],
  ["normalised", "normalizing"],
  ["wrote", "writes"],
  ["migrations", "migrating"],
  ["retries", "retry"],
])("%s and %s are the same to the index", (a, b) => {
  expect(contentTerms(a)).toEqual(contentTerms(b));
});

test("stemming keeps different words apart", () => {
  expect(new Set(["cart", "car", "care", "string", "strip", "stripe", "bus", "bug"].map(stem)).size).toBe(8);
});

test("synonyms go both ways, and a name counts for more than a near word", () => {
  const strength = (from, to) => new Map(synonymsOf(stem(from))).get(stem(to));
  expect(strength("postgres", "pg")).toBe(strength("pg", "postgres"));
  expect(strength("pg", "postgres")).toBeGreaterThan(strength("delete", "remove"));
  expect(synonymsOf("webhook")).toEqual([]);
});

test("any text gives terms that the index can store: short, whole and free of its separators", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string({ maxLength: 200 })), (text) => {
      for (const term of contentTerms(text)) expect(term).toMatch(/^[a-z0-9+#.\u0080-\u{10ffff}]{1,64}$/u);
      expect(contentTerms(text).join("").isWellFormed()).toBe(true);
    }),
  );
});

test("the terms of two texts are those of each, in order", () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (a, b) => {
      expect(contentTerms(`${a} ${b}`)).toEqual([...contentTerms(a), ...contentTerms(b)]);
    }),
  );
});

test("a short verb keeps its own double letter", () => {
  expect(["added", "adding", "erred", "padded"].map(stem)).toEqual(["add", "add", "err", "pad"]);
});
