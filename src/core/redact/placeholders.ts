const REFERENCE =
  /^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*(?![a-z])|\$[a-z_][A-Za-z_]*(?:$|[-:.[/])|\$\d$|[#%]?\{|<|%\w+%$|%\(?\w*\)?[sdvq]$|op:\/\/)/;
const MASK = /^[\W_]*$|^\[?redacted|\[REDACTED\]$|^\[[a-z _-]+\]$|x{5}|^x+$|\*{3}|\.{3}|…/i;
const INSTRUCTION =
  /(?:^|[-_ ])(?:your|placeholder|example|dummy|fake|insert|replace)(?:[-_ ]|$)|^your|[-_ ]here$|^(?:(?:my|the|a|some|new)[-_ ]?)?(?:pass(?:word|wd)?|pwd?|(?:api|access|auth|secret)?[-_ ]?(?:key|token)|value)$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|string|required|optional|hidden|empty|unset|todo|tbd|n\/a)$/i;

/** Whether a value stands in for a secret: a variable, a template, a mask or a word such as `your-key-here`. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || MASK.test(value) || KEYWORD.test(value) || INSTRUCTION.test(value);
}
