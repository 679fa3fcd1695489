/** Words that say nothing about what a query is after. They are indexed all the same, so `the who` can be found. */
export const stopWords: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are aren as at be because been before being between both but by can could
  did didn do does doesn doing don during each for from had has have having he her here hers herself him himself his how
  i if in into is isn it its itself just me might more most much my myself no nor not of on or other our ours please
  shall she should so some such than that the their theirs them themselves then there these they this those through to
  too us very was wasn we were what when where which while who whom whose why will with would you your yours`.split(
    /\s+/,
  ),
);

/** Each entry is a word and its irregular forms. Forms that are also another word (`left`, `saw`) are not here. */
const irregular = `become became, begin began begun, break broke broken, bring brought, build built, buy bought,
  catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
  forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown,
  hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known, lead led, learn learnt, lend lent,
  lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid, person people, ride rode ridden, run ran,
  say said, see seen, seek sought, sell sold, send sent, show shown, sing sang sung, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam, take took taken, teach taught, tell told,
  think thought, throw threw thrown, tooth teeth, understand understood, wake woke, wear wore worn, wife wives, win won,
  woman women, write wrote written`;

/** What a stemmer cannot derive: `bought` is `buy`. */
export const plainForms: ReadonlyMap<string, string> = new Map(
  irregular.split(',').flatMap((entry) => {
    const [plain = '', ...forms] = entry.trim().split(' ');
    return forms.map((form) => [form, plain] as const);
  }),
);
