/* The groups hold stems, as `contentTerms` gives them. Stemming them at every start would cost a hook too much. */

/** The words of each group name one thing. */
const SAME = `postgr postgresql pg psql, javascript js, typescript ts, python py, rubi rb, kubernet k8s, mongodb mongo,
  databas db, repositori repo, directori folder dir, configur config, environ env, applic app, document doc,
  authent auth, depend dep, product prod, develop dev, paramet param, argument arg, variabl var, function func fn,
  regex regexp, github gh, neovim nvim vim, mac maco macbook osx, ripgrep rg, color colour, behavior behaviour,
  temporari temp tmp, librari lib, messag msg, integ int, boolean bool, inform info, statist stat, attribut attr,
  imag img, maximum max, minimum min, synchron sync, administr admin, login signin, timezon tz, golang go,
  person peopl, fail failur, success succe, pr pullrequest, keyboard keybind keymap, charact char, string str,
  object obj, dictionari dict, specif spec, refer ref, initi init, password passwd, certif cert, extens ext,
  navig nav, button btn, identifi id, request req, perform perf, permiss perm, prefer pref, millisecond ms,
  second sec, previou prev, sourc src, asynchron async, local i18n internation, access a11y, tailwind tailwindcss,
  node nodej, react reactj, sqlite sqlite3, email mail, yaml yml, jpg jpeg, markdown md, analyz analys analysi`;

/** The words of each group often stand in for each other. */
const NEAR = `delet remov drop eras rid, show displai print view list, creat make gener, find search locat,
  check verifi valid determin, chang modifi edit updat alter, convert turn transform cast, run execut invok,
  start launch boot startup, stop kill termin quit exit, undo revert rollback restor, disabl silenc suppress,
  ignor exclud skip omit, duplic repeat dedupl dedup, combin merg join concaten, sort order, count number,
  size big larg, error except failur crash, test spec, shell termin bash zsh, arrai list, row record,
  column field attribut, string text, empti blank, previou last prior, latest newest recent, multipl sever mani,
  option flag, shortcut keybind hotkei, slow latenc perform, photo pictur imag, fetch retriev get, copi clone,
  replac substitut swap, compar diff differ, prevent avoid, iter loop, save store persist, instal setup,
  upgrad updat bump, password secret credenti, price cost, date day timestamp, flash flicker, hang freez stuck,
  stale outdat, deploi releas ship publish, remov strip clear discard, add append insert, extract pull grab pars,
  count mani total, size length width dimens, resiz adjust scale, run rerun retri, open launch, close quit exit,
  enabl activ toggl, disabl deactiv, set configur specifi, defin declar, call invok, move reloc, renam name,
  jump navig goto, switch chang toggl, select choos pick, filter exclud narrow, group aggreg, split separ divid,
  split chunk partit, format pretti readabl, output print log, read load, import requir load, download fetch,
  upload send, list enumer, inspect examin debug, check test detect, contain includ member, exist present,
  equal ident, uniqu distinct duplic, random shuffl, revers invert flip, nil null undefin, boolean true fals,
  number integ numer, decim float, hash map dictionari, key shortcut bind, function method, argument paramet,
  properti attribut field, variabl constant, path locat, link url, link symlink, page pagin, limit cap restrict,
  timeout deadlin, wait sleep delai, schedul cron, background daemon, process pid, speed fast slow, memori ram,
  disk storag space, network connect, server host machin, remot upstream origin, master main, contain docker,
  mock stub fake, assert expect, permiss privileg access, authent login author, encrypt hash,
  compress zip gzip archiv, backup dump, reload refresh restart, reset clear, temporari scratch, perman persist,
  default fallback, automat auto, old older legaci, whitespac space, indent tab, uppercas lowercas capit,
  comment annot, warn alert, help document manual, editor vim vscode, window pane, screen displai monitor,
  click press tap, center align, style css, anim transit, price monei currenc, round truncat, sum total, averag mean,
  break bug, fix resolv repair, flaki intermitt`;

const STRENGTH = { same: 0.9, near: 0.5 };

const padded = (groups: string): string => `, ${groups.replaceAll("\n ", "").replaceAll(",", " ,")} ,`;
const TABLES = [
  { groups: padded(SAME), strength: STRENGTH.same },
  { groups: padded(NEAR), strength: STRENGTH.near },
];

/** Each synonym comes with the strength of its match. The text is scanned, since a hook has no time to build a map. */
export function synonymsOf(term: string): [string, number][] {
  const synonyms: [string, number][] = [];
  for (const { groups, strength } of TABLES) {
    for (let at = groups.indexOf(` ${term} `); at >= 0; at = groups.indexOf(` ${term} `, at + 1)) {
      const group = groups.slice(groups.lastIndexOf(",", at) + 2, groups.indexOf(",", at) - 1);
      for (const other of group.split(" ")) if (other !== term) synonyms.push([other, strength]);
    }
  }
  return synonyms;
}
