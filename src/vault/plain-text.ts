import { oneLine, printable } from "../core/text.js";
import { linkTarget, WIKILINK } from "./links.js";
import { splitCode } from "./markdown-code.js";

/** Disarms what Obsidian would act on, and no more, since the files are read raw too. */
function disarm(prose: string): string {
  return prose
    .replace(/\\+(?=[[(!%#`]|$)/g, "$&$&")
    .replace(/<(?=[A-Za-z/!?%])/g, "&lt;")
    .replace(/\[(?=\[)|(?<=[[!])\[|(?<=%)%|(?<=^|\s)#(?=[^\s#\d])/g, "\\$&");
}

/** Someone's words as part of one line: no link, embed, tag, comment, code or HTML comes of them. */
export function asInlineText(text: string): string {
  return disarm(oneLine(text).replaceAll("`", "")).replace(/\]\(/g, "]\\(").replaceAll("$$", "$\\$");
}

/** Plugins such as Dataview and Templater run code that is marked for them. */
function disarmCode(code: string): string {
  return code
    .replace(
      /^( {0,3}(?:`{3,}|~{3,}))[ \t]*(?:dataview|datacore|base|query|tasks|button|meta-bind|js-engine).*/i,
      "$1text",
    )
    .replace(/^(`+ ?)(\$?=)/, "$1\u2060$2")
    .replaceAll("<%", "<\u2060%");
}

function disarmBlocks(prose: string): string {
  return disarm(prose)
    .replace(/`|~(?=~~)/g, "\\$&")
    .replace(/\]\((?!https?:\/\/|[\w./#-]+\))/g, "]\\(");
}

/**
 * Markdown from a model or a transcript: lists, emphasis and code stay, while embeds and HTML become text.
 * A wikilink stays only when `resolve` knows its note.
 */
export function asBodyText(
  markdown: string,
  resolve: (target: string) => string | undefined = () => undefined,
): string {
  const pieces = splitCode(printable(markdown).trim()).map(({ kind, text, unclosed }, index, all) => {
    // An indented fence may end with the list item around it; at the margin it ends only where we think it does.
    if (kind === "fence") return disarmCode(text.trimStart()) + (unclosed ? `\n${unclosed}` : "");
    if (kind === "span") return disarmCode(text);
    const opensLine = index === 0 || all[index - 1]?.kind === "fence";
    const headingMark = opensLine
      ? /^([ >]{0,8})(?=#{1,6}(?:\s|$)|[=-]+ *$)/gm
      : /(\n[ >]{0,8})(?=#{1,6}(?:\s|$)|[=-]+ *$)/gm;
    const parts = text.split(WIKILINK);
    let result = "";
    let pending = parts[0] ?? "";
    for (let at = 1; at < parts.length; at += 3) {
      const [bang = "", inside = "", after = ""] = parts.slice(at, at + 3);
      const name = resolve(linkTarget(inside));
      if (name) {
        result += `${disarmBlocks(pending.replace(/[![]+$/, ""))}[[${name}]]`;
        pending = after;
      } else pending += `${bang}[[${inside}]]${after}`;
    }
    return (result + disarmBlocks(pending)).replace(headingMark, "$1\\");
  });
  return pieces.join("");
}
