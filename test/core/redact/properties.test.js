import fc from "fast-check";
import { expect, test } from "vitest";
import { redact } from "../../../src/core/redact/redact.js";
import { ALPHANUMERIC, noise, PROVIDER_KEYS, pemMarker } from "./fakes.js";
import { HOSTILE_INPUTS } from "./hostile.js";

const key = fc.constantFrom(...Object.values(PROVIDER_KEYS));
const fragment = fc.constantFrom(
  ..."= : \" ' ` \\ \\n @ / [ ] password TOKEN hunter2 https:// mysql -p is Bearer [REDACTED] \u200b \x1b[0m".split(
    " ",
  ),
  ...[" ", "\n", "Cookie: ", pemMarker("BEGIN"), pemMarker("END"), noise(30)],
);
const textOf = (...pieces) => fc.array(fc.oneof(...pieces), { maxLength: 30, size: "max" }).map((all) => all.join(""));
const publicText = textOf(fragment, fragment, fragment, fc.string({ unit: "binary", maxLength: 3 }));
const anyText = textOf(fragment, fragment, fragment, key, fc.constantFrom("<private>", "</private>"));

test("redacting twice changes nothing more", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const once = redact(text);
      expect(redact(once)).toBe(once);
    }),
  );
});

test("no surroundings save a key, and none make the whole text go", () => {
  fc.assert(
    fc.property(publicText, key, publicText, (before, secret, after) => {
      const result = redact(`Start.\n${before} ${secret} ${after}`);
      expect(result).not.toContain(secret.slice(-12));
      expect(result).toMatch(/^Start\./);
    }),
  );
});

test("private text leaves no trace", () => {
  fc.assert(
    fc.property(publicText, (text) => {
      expect(redact(`a <private> ${text} </private> b`)).toBe("a  b");
    }),
  );
});

test("a generated value after a telling name goes, also inside JSON strings", () => {
  const name = fc.constantFrom("API_KEY", "clientSecret", "access_token", "db.password", "MAPS_KEY");
  const form = fc.constantFrom("N=V", "N: V", '"N": "V"', "N = 'V'");
  fc.assert(
    fc.property(name, form, fc.nat(1e6), fc.nat(2), (name, form, seed, depth) => {
      const encoded = (value) => {
        let text = `one\n${form.replace("N", name).replace("V", value)}\ntwo`;
        for (let i = 0; i < depth; i++) text = JSON.stringify(text);
        return text;
      };
      expect(redact(encoded(noise(32, ALPHANUMERIC, seed)))).toBe(encoded("[REDACTED]"));
    }),
  );
});

test("text that unfolds into new tags again and again is withheld", () => {
  let text = "<private>x</private>";
  for (let i = 0; i < 20; i++) text = `<pri${text}vate>x</private>`;
  expect(redact(`a ${text}`)).toBe("[REDACTED]");
});

test.each(HOSTILE_INPUTS)("hostile input %s spoils nothing around it", (_name, build) => {
  const result = redact(`Start ${PROVIDER_KEYS.GitHub}\n${build(30_000)}`);
  expect(result.slice(0, 17)).toBe("Start [REDACTED]\n");
});
