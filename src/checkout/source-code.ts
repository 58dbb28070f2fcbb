import { posix } from "node:path";

const SLASHES = "(?<!:)//.*";
const BLOCK = String.raw`(?<![\[\w])/\*[\s\S]*?(?:\*/|$(?![\s\S]))`;
const HASH = String.raw`(?<!\S)#(?!\[).*`;
const DASHES = "--.*";
const MARKUP = String.raw`<!--[\s\S]*?(?:-->|$(?![\s\S]))`;
/** A docstring's three quotes open a line that continues no expression. */
const DOCSTRING = String.raw`(?=r?"""|r?''')(?<=^[ \t]{0,80})(?<![(,=\\]\s{1,100})r?(?:"""[\s\S]*?"""|'''[\s\S]*?''')`;
const ELIXIR_DOC = String.raw`@\w{0,6}doc +(?:~S)?"""[\s\S]*?"""`;
const RUBY_BLOCK = String.raw`^=begin[\s\S]*?^=end`;
const QUOTED = String.raw`"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){0,2000}'`;
/** Escapes stay as they are, and so do long strings, in which code is often interpolated. */
const KEPT = String.raw`\\.|"""[\s\S]*?"""|\x60[^\x60]*\x60`;

const LANGUAGES: [extensions: string, comments: string[]][] = [
  [
    "js jsx mjs cjs ts tsx mts cts go rs java kt kts scala swift c h cc cpp hpp cs m mm dart groovy gradle proto zig sol scss less jsonc json5 prisma",
    [SLASHES, BLOCK],
  ],
  ["py pyi", [HASH, DOCSTRING]],
  ["rb rake gemspec gemfile rakefile", [HASH, RUBY_BLOCK]],
  ["sh bash zsh fish yml yaml toml ini cfg conf pl r jl nix ps1 graphql mk makefile dockerfile", [HASH]],
  ["ex exs", [HASH, ELIXIR_DOC]],
  ["php tf hcl", [SLASHES, BLOCK, HASH]],
  ["css", [BLOCK]],
  ["sql", [DASHES, BLOCK]],
  ["lua hs elm", [DASHES]],
  ["html htm vue svelte astro", [MARKUP, SLASHES, BLOCK]],
  ["xml csproj", [MARKUP]],
];

const SYNTAX = new Map(
  LANGUAGES.flatMap(([extensions, comments]) => {
    const pattern = new RegExp(`(${comments.join("|")})|${KEPT}|(${QUOTED})`, "gm");
    return extensions.split(" ").map((extension) => [extension, pattern] as const);
  }),
);

export interface SourceCode {
  /** The comments are removed. */
  code: string;
  /** The quoted text is removed as well. */
  bare: string;
}

let recent: (SourceCode & { text: string; syntax: RegExp })[] = [];

/** A file in a language that is not known here is taken whole. */
export function sourceCodeOf(path: string, text: string): SourceCode {
  const syntax = SYNTAX.get((posix.extname(path).slice(1) || posix.basename(path)).toLowerCase());
  if (!syntax) return { code: text, bare: text };
  const known = recent.find((entry) => entry.syntax === syntax && entry.text === text);
  if (known) return known;
  const without = (quotes: boolean): string =>
    text.replace(syntax, (whole, comment?: string, quoted?: string) => {
      // A comment that never closes is really a pattern or a path.
      if (comment) return /^(?:\/\*|<!--)/.test(comment) && !/(?:\*\/|-->)$/.test(comment) ? whole : " ";
      return quoted && quotes && !quoted.includes("{") ? '""' : whole;
    });
  const source = { code: without(false), bare: without(true) };
  recent = [{ ...source, text, syntax }, ...recent.slice(0, 15)];
  return source;
}
