// A bare value arrives without its closing bracket, so none is required.
const VARIABLE = /^\\?\$(?:[{(]|[A-Z_][A-Z0-9_]*(?![a-zA-Z0-9_@#!])|[a-z_][A-Za-z_]*(?:$|[-:.[/])|\d$)|^%\w+%$/;
const TEMPLATE =
  /^(?:\{[{%]|[#%]?\{[\w.[\] ]*(?:[}(]|$)|<[%?<]|<[A-Za-z][\w .|/-]*(?:>|$)|%\(?\w*\)?[sdvq]$|!(?:Ref|Sub|vault)$)/;
const MASK =
  /^[^A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]*$|^\[?redacted|\[REDACTED\]$|^\[[a-z _-]+\]?$|(?:^|[-_])x{3,}$|\*{3}|\.{3}|…/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|string|required|optional|hidden|empty|unset|todo|tbd|x-oauth-basic|n\/a)$/i;
const INSTRUCTION = /(?:^|[-_ ])(?:your|placeholder|example|dummy|insert|replace)(?:[-_ ]|$)|^your|[-_ ]here$/i;
const NAME_OF_THE_THING = /^(?:pass(?:word|wd)?|pwd?|(?:api|access|auth|secret)?[-_ ]?(?:key|token)|value)$/i;

/** A placeholder stands in for a secret. It is a variable, a template, a mask or wording such as `your-key-here`. */
export function isPlaceholder(value: string): boolean {
  if (MASK.test(value) || KEYWORD.test(value) || NAME_OF_THE_THING.test(value)) return true;
  return VARIABLE.test(value) || TEMPLATE.test(value) || (!/\d\d/.test(value) && INSTRUCTION.test(value));
}
