import fc from "fast-check";
import { expect, test } from "vitest";
import { asBodyText } from "../../src/vault/plain-text.js";
import { MarkFinder, marksOf } from "../../src/vault/text-marks.js";
import "../support/seed.js";

const without = (marked, text) => new MarkFinder(marksOf([marked])).withoutSentences(text);
const word = fc.stringMatching(/^[a-zA-Z0-9éßİΣж漢字<#[*`]{1,8}[a-z]$/);
const sentence = fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => `${words.join(" ")}.`);

test("a sentence is found by its mark, though it was escaped for Markdown, and its neighbours stay", () => {
  fc.assert(
    fc.property(sentence, (said) => {
      expect(without(asBodyText(said), `Ça va bien? ${said}\nÜber all.`)).toBe("Ça va bien? (forgotten)\nÜber all.");
    }),
  );
});

test("a mark does not find a longer word or figure, nor a short text inside a sentence", () => {
  expect(without("listens on port 80", "It listens on port 8080.")).toBe("It listens on port 8080.");
  expect(without("use pnpm", "We use pnpm here. Use pnpm!")).toBe("We use pnpm here. (forgotten)");
  expect(without("价格必须以整数分存储在数据库", "好的。所有价格必须以整数分存储在数据库里。")).toBe(
    "好的。(forgotten)",
  );
});
