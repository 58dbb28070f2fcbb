/** These English words carry grammar rather than a subject. Contractions appear without their apostrophe. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any are arent as at be because been before being below between
  both but by can cannot cant could couldnt did didnt do does doesnt doing dont down during each either else etc ever few
  for from further had hadnt has hasnt have havent having he her here hers herself him himself his how however i if im in
  into is isnt it its itself ive just may me might more most much must my myself neither no nor not now of off on once
  only onto or other our ours ourselves out over own per please quite rather really same shall she should shouldnt so
  some such than that thats the their theirs them themselves then there these they theyre this those though through thus
  to too under until up upon us very via was wasnt we were werent weve what whats when where whether which while who
  whom whose why will with within without wont would wouldnt yet you your youre yours yourself`.split(/\s+/),
);
