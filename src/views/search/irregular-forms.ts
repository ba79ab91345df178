// No stemmer joins these, and a question has the one where its answer has the other: "What did she buy?", "I bought…".
const FAMILIES = `become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought,
  build built, buy bought, catch caught, child children, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten,
  give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, lead led, learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met,
  mouse mice, pay paid, person people, ride rode ridden, ring rang rung, run ran, say said, see saw seen, seek sought,
  sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam swum, take took taken,
  teach taught, tear tore torn, tell told, think thought, throw threw thrown, tooth teeth, understand understood,
  wake woke woken, wear wore worn, win won, woman women, write wrote written`;

const FORMS = new Map(
  FAMILIES.split(/,\s+/).flatMap((family) => family.split(" ").map((form, _, all) => [form, all] as const)),
);

/** Every form of an irregular English verb or noun. */
export function irregularForms(word: string): readonly string[] {
  return FORMS.get(word.toLowerCase()) ?? [];
}
