/* Groups of stems, as `contentTerms` gives them. Stemming them at every start would cost a hook too much. */

/** Names of one thing. */
const SAME = `postgr postgresql pg psql, javascript js, typescript ts, python py, rubi rb, kubernet k8s, mongodb mongo,
  databas db, repositori repo, directori folder dir, configur config, environ env, applic app, document doc,
  authent auth, depend dep, product prod, develop dev, paramet param, argument arg, variabl var, function func fn,
  regex regexp, github gh, neovim nvim vim, mac maco macbook osx, ripgrep rg, color colour, behavior behaviour,
  temporari temp tmp, librari lib, messag msg, integ int, boolean bool, inform info, statist stat, attribut attr,
  imag img, maximum max, minimum min, synchron sync, administr admin, login signin, timezon tz, golang go,
  index indic, child children, person peopl, analyz analys analysi`;

/** Words that often stand in for each other. */
const NEAR = `delet remov drop eras rid, show displai print view list, creat make gener, find search locat,
  check verifi valid determin, chang modifi edit updat alter, convert turn transform cast, run execut invok,
  start launch boot startup, stop kill termin quit exit, undo revert rollback restor, disabl silenc suppress,
  ignor exclud skip omit, duplic repeat dedupl dedup, combin merg join concaten, sort order, count number,
  size big larg, error except failur crash, test spec, shell termin bash zsh, arrai list, row record,
  column field attribut, string text, empti blank, previou last prior, latest newest recent, multipl sever mani,
  option flag, shortcut keybind hotkei, slow latenc perform, photo pictur imag, fetch retriev get, copi clone,
  replac substitut swap, compar diff differ, prevent avoid, iter loop, save store persist, instal setup,
  upgrad updat bump, password secret credenti, price cost, date day timestamp, hide hidden, flash flicker,
  hang freez frozen stuck, stale outdat, deploi releas ship`;

export const STRENGTH = { same: 0.9, near: 0.6 };

let groupsByTerm: Map<string, { terms: string[]; kind: keyof typeof STRENGTH }[]> | undefined;

/** The other terms that may mean `term`, each with how much of a match it is. */
export function synonymsOf(term: string): [string, number][] {
  if (!groupsByTerm) {
    groupsByTerm = new Map();
    for (const [kind, groups] of [
      ["same", SAME],
      ["near", NEAR],
    ] as const) {
      for (const group of groups.split(/,\s+/)) {
        const entry = { terms: group.split(" "), kind };
        for (const member of entry.terms) groupsByTerm.set(member, [...(groupsByTerm.get(member) ?? []), entry]);
      }
    }
  }
  return (groupsByTerm.get(term) ?? []).flatMap(({ terms, kind }) =>
    terms.filter((other) => other !== term).map((other): [string, number] => [other, STRENGTH[kind]]),
  );
}
