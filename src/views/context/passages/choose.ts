import { type Analysis, type Passage, amountIn, hashIn } from "./analyse.js";
import { relevanceTo } from "./relevance.js";

/** A value that the view lacks. */
export interface Source {
  readonly analysis: Analysis;
  /** 1 for the newest item of a list, or for the most needed of the other entries. */
  readonly age: number;
  /** It belongs to the reader's task or inbox. */
  readonly isNeeded: boolean;
  /** The reader wrote it. */
  readonly isOwn: boolean;
  /** With the tool call or results that must be shown if it is. */
  group?: readonly this[];
}

/** Passages that come into the view together, and their estimated cost. */
export interface Choice<Of> {
  readonly passages: readonly (readonly [source: Of, index: number])[];
  readonly tokens: number;
}

export interface Choosing<Of> {
  readonly sources: readonly Of[];
  /** What the view shows whole. */
  readonly shown: readonly Analysis[];
  readonly query: string | undefined;
  /** The task's title. */
  readonly task: string | undefined;
  readonly room: number;
  readonly yieldIfBusy: () => Promise<void> | undefined;
}

/** The version, author and marks that open an entry's line. */
const LINE_TOKENS = 18;
/** An agent mostly goes on with what it has written itself. */
const OWN_WEIGHT = 3;
/** Each share is of the room that is left by then. */
const QUERY_SHARE = 3 / 4;
const TASK_SHARE = 1 / 3;
/** Of the best match's score. */
const LEAST_RELEVANCE = 1 / 4;
const NEEDED_SHARE = 1 / 2;
/** More is chosen than there seems to be room for, since costs are estimates. */
const SURPLUS = 1.3;
const THRESHOLD_STEP = 0.85;
/** Specifics share a slot by chance, which makes a choice a little worse and never wrong. */
const SLOTS = 2 ** 20;
const slotOf = (packed: number): number => hashIn(packed) & (SLOTS - 1);

const isContent = ({ isLabel, namesCall, isFraming }: Passage): boolean =>
  !isLabel && !namesCall && !isFraming;

/** The table that the last choice used: a new one for each view would keep the garbage collector busy. */
let spareSlots: Float32Array | undefined;

/** Best first: what matches the query and the task, then what adds the most unshown specifics for each token. */
export async function choosePassages<Of extends Source>(choosing: Choosing<Of>): Promise<Choice<Of>[]> {
  const { sources, shown, query, task, room, yieldIfBusy } = choosing;
  const slots = spareSlots ?? new Float32Array(SLOTS);
  spareSlots = undefined;
  const chooser = new Chooser(sources, shown, slots, choosing);
  const analyses = sources.map(({ analysis }) => analysis);
  const shareOfRest = (share: number): number => chooser.spent + (room - chooser.spent) * share;
  await yieldIfBusy();
  if (query) chooser.takeMatches(relevanceTo(query, analyses), shareOfRest(QUERY_SHARE));
  await yieldIfBusy();
  if (task) chooser.takeMatches(relevanceTo(task, analyses), shareOfRest(TASK_SHARE));
  if (sources.some(({ isNeeded }) => isNeeded)) await chooser.takeBest(shareOfRest(NEEDED_SHARE), true);
  await chooser.takeBest(room * SURPLUS, false);
  spareSlots = slots.fill(0);
  return chooser.choices;
}

/** It names a passage by its place among those of all the sources, which can be many thousands. */
class Chooser<Of extends Source> {
  readonly choices: Choice<Of>[] = [];
  spent = 0;
  private readonly passages: Passage[] = [];
  private readonly owners: Of[] = [];
  /** Multiplies the worth of a passage's specifics. */
  private readonly boosts: Float64Array;
  /** No less than a passage's worth for each token, which only falls as others are chosen. */
  private readonly bounds: Float64Array;
  private readonly opened = new Set<Of>();

  constructor(
    sources: readonly Of[],
    shown: readonly Analysis[],
    /** What it is worth to show each specific. 0 once it is shown. */
    private readonly worth: Float32Array,
    private readonly view: Pick<Choosing<Of>, "room" | "yieldIfBusy">,
  ) {
    for (const source of sources) {
      const { passages, tokens } = source.analysis;
      // What came up often and lately comes up again. One mention in a long page says less than one in a short note.
      const mention =
        (source.isOwn ? OWN_WEIGHT : 1) / (Math.sqrt(source.age) * Math.log(tokens + LINE_TOKENS));
      for (const passage of passages) {
        for (const packed of passage.specifics)
          worth[slotOf(packed)] = this.worthOf(packed) + mention * amountIn(packed);
        this.passages.push(passage);
        this.owners.push(source);
      }
    }
    for (const { passages } of shown) for (const passage of passages) this.markShown(passage);
    this.boosts = new Float64Array(this.passages.length).fill(1);
    this.bounds = new Float64Array(this.passages.length).fill(Infinity);
  }

  /** The most relevant first, but no text that is in the view already. */
  takeMatches(relevance: Float64Array, until: number): void {
    const matching: number[] = [];
    relevance.forEach((score, at) => {
      this.boosts[at] = (this.boosts[at] ?? 1) + score;
      if (score >= LEAST_RELEVANCE) matching.push(at);
    });
    for (const at of matching.sort((a, b) => (relevance[b] ?? 0) - (relevance[a] ?? 0))) {
      if (this.spent >= until) return;
      if (this.worthOf(this.passages[at]?.specifics[0] ?? 0) > 0) this.take(at);
    }
  }

  /** Greedy, by a falling threshold, which needs neither a sort nor a heap. */
  async takeBest(until: number, neededOnly: boolean): Promise<void> {
    for (let threshold = Infinity; threshold > 0 && this.spent < until;) {
      threshold = Math.min(this.takeAbove(threshold, until, neededOnly), threshold * THRESHOLD_STEP);
      await this.view.yieldIfBusy();
    }
  }

  /** Gives the highest bound that is left. */
  private takeAbove(threshold: number, until: number, neededOnly: boolean): number {
    const { bounds, owners } = this;
    let best = 0;
    for (let at = 0; at < bounds.length && this.spent < until; at++) {
      if (neededOnly && !owners[at]?.isNeeded) continue;
      if ((bounds[at] ?? 0) >= threshold) {
        const { specifics, tokens } = this.passages[at] as Passage;
        let gain = 0;
        for (const packed of specifics) gain += this.worthOf(packed);
        gain *= this.boosts[at] ?? 1;
        bounds[at] = gain / tokens;
        if (gain / tokens >= threshold) {
          const line = this.opened.has(owners[at] as Of) ? 0 : LINE_TOKENS;
          if (gain / (tokens + line) >= threshold) this.take(at);
        }
      }
      best = Math.max(best, bounds[at] ?? 0);
    }
    return best;
  }

  /** A value comes with its labels, and with the names and the start of its tool call or results. */
  private take(place: number): void {
    const source = this.owners[place] as Of;
    const index = source.analysis.passages.indexOf(this.passages[place] as Passage);
    this.bounds[place] = 0;
    if (this.passages[place]?.isFraming) return;
    const opening = this.opened.has(source) ? [] : (source.group ?? [source]);
    const passages: [Of, number][] = [];
    let tokens = opening.length * LINE_TOKENS;
    for (const member of opening) {
      const all = member.analysis.passages;
      const needsContent = member !== source || !isContent(this.passages[place] as Passage);
      const first = needsContent ? all.findIndex(isContent) : -1;
      all.forEach(
        ({ isLabel, namesCall }, at) => (isLabel || namesCall || at === first) && passages.push([member, at]),
      );
    }
    if (!passages.some(([member, at]) => member === source && at === index)) passages.push([source, index]);
    const added = passages.flatMap(([member, at]) => member.analysis.passages[at] ?? []);
    for (const passage of added) tokens += passage.tokens;
    if (tokens > this.view.room) return;
    for (const member of opening) this.opened.add(member);
    for (const passage of added) this.markShown(passage);
    this.choices.push({ passages, tokens });
    this.spent += tokens;
  }

  private worthOf(packed: number): number {
    return this.worth[slotOf(packed)] ?? 0;
  }

  private markShown({ specifics }: Passage): void {
    for (const packed of specifics) this.worth[slotOf(packed)] = 0;
  }
}
