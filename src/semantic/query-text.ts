import { cut, cutMiddle, oneLine } from "../core/text.js";
import { withoutComments } from "../search/preview.js";

/** The model reads code poorly and slowly, and search by words has all of it. */
const CODE_CHARS = 120;
const QUERY_CHARS = 500;
const SCANNED_CHARS = 20_000;

/** The Markdown loses its markup, addresses and list of related notes. Each block of code keeps only its start. */
export function withoutNoise(body: string): string {
  return withoutComments(body)
    .replaceAll("\r\n", "\n")
    .replace(/^## Related[ \t]*\n(?:[ \t]*(?:- \[\[.*)?(?:\n|$)){0,200}|^## Evidence[ \t]*$/gm, "")
    .replace(/^ {0,3}(```|~~~).*([\s\S]*?)(?:\n {0,3}\1|(?![\s\S]))/gm, (_, _fence, code) =>
      cut(oneLine(code), CODE_CHARS),
    )
    .replace(/\[([^[\]]{0,300})\]\([^)\n]{0,500}\)/g, "$1")
    .replace(/https?:\/\/\S+|\[\[|\]\]|`|\*\*|^ {0,3}(?:#{1,6}|>) /gm, "");
}

/** The models get the person's words, and the start of what they pasted. */
export const queryText = (query: string): string =>
  cutMiddle(oneLine(withoutNoise(cutMiddle(query, SCANNED_CHARS))), QUERY_CHARS) || cut(oneLine(query), QUERY_CHARS);
