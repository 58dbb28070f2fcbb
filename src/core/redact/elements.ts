import { fitsLabel, type Label, strengthOfPhrase } from "./labels.js";
import type { Strength } from "./names.js";
import { matchesOf } from "./scan.js";
import { Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";

const ELEMENT = /<([a-z][\w:.-]{0,60})(\s[^<>]{0,600})?>(\s{0,80}(?:<!\[CDATA\[|<value>)?\s{0,80})/gi;
const ATTRIBUTE = /(?<![\w:-])(?:\w{1,20}:)?([\w-]{1,40}) ?= ?\\?(["'])(.{0,256}?)\\?\2/g;
const CONTENT = /([^\s<]{1,4096}?)\s{0,80}(?:\]\]>|<\/)/y;
const NAMING = /^(?:name|key|id|type|class|property|data-[\w-]+)$/i;
const HOLDING = /^(?:value|content|default(?:value)?)$/i;

/** An XML or HTML element may hold a secret in its text or `value` when its name, or a naming attribute, is a label. */
export function* findElementSecrets(text: string, labels: Label[]): Iterable<Span> {
  if (labels.length === 0 || !text.includes("<")) return;
  for (const { 0: opening, 1: tag = "", 2: inside = "", index } of matchesOf(text, ELEMENT)) {
    const attributes = Array.from(
      matchesOf(inside, ATTRIBUTE),
      ({ 0: whole, 1: name = "", 3: value = "", index: at }) => ({
        name,
        value,
        start: index + 1 + tag.length + at + whole.lastIndexOf(value),
      }),
    );
    const names = [tag, ...attributes.filter(({ name }) => NAMING.test(name)).map(({ value }) => value)];
    const strengths = names.map(strengthOfPhrase);
    const strength = (["password", "credential", "hint"] as const).find((wanted) => strengths.includes(wanted));
    if (!strength) continue;
    for (const { name, value, start } of attributes) {
      if (HOLDING.test(name) && isSecret(strength, value)) yield [start, start + value.length];
    }
    const start = index + opening.length;
    CONTENT.lastIndex = start;
    const content = CONTENT.exec(text)?.[1];
    // An `id` or a `class` names a part of a page, whose text is mostly wording.
    const isSetting = !/\b(?:id|class)=/.test(inside);
    if (content && (isSetting ? isSecret(strength, content) : fitsLabel(strength, content, "direct")))
      yield [start, start + content.length];
  }
}

/** A word with a capital is the wording of a page or a translation. */
const isSecret = (strength: Strength, value: string): boolean =>
  fitsLabel(strength, value, "direct") ||
  (strength === "password" &&
    /^[a-z][a-z-]{5,}$/.test(value) &&
    shapeOf(value) === Shape.word &&
    !strengthOfPhrase(value));
