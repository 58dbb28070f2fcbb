import { stemmer } from "stemmer";

/** No suffix rule reaches these forms. Those that are also words of their own (left, saw, bit) are left out. */
const IRREGULAR = new Map(
  `began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come caught:catch
  children:child chose:choose chosen:choose drew:draw drawn:draw drove:drive ate:eat felt:feel flew:fly forgot:forget
  forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give goes:go going:go gone:go got:get
  grew:grow grown:grow heard:hear held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know
  lost:lose made:make meant:mean met:meet paid:pay ran:run said:say seen:see sent:send shown:show sold:sell spent:spend
  spoke:speak taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take went:go won:win
  written:write wrote:write used:use uses:use using:use ids:id`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** Porter's algorithm would take the double letter of "added" for that of "padded", and part the word from "add". */
const SHORT_DOUBLED = /^([aeiou](.)\2)(?:ed|ing)$/;

/** Stems a lower-case English word by Porter's algorithm. Short words stay whole, and "-ise" counts as "-ize". */
export function stem(inflected: string): string {
  const word = IRREGULAR.get(inflected) ?? inflected.replace(SHORT_DOUBLED, "$1");
  return word.length < 4 ? word : stemmer(word.replace(/(?<=.{3})is(?=(?:e[sdr]?|ing|ations?)$)/, "iz"));
}
