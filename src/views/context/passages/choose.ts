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

interface Candidate<Of> {
  readonly source: Of;
  readonly index: number;
  readonly passage: Passage;
  /** Multiplies the worth of its specifics. */
  boost: number;
  /** No less than its worth for each token, which only falls as others are chosen. */
  bound: number;
}

/** Best first: what matches the query and the task, then what adds the most unshown specifics for each token. */
export async function choosePassages<Of extends Source>(choosing: Choosing<Of>): Promise<Choice<Of>[]> {
  const { sources, shown, query, task, room, yieldIfBusy } = choosing;
  const analyses = sources.map(({ analysis }) => analysis);
  const chooser = new Chooser(sources, shown, yieldIfBusy);
  const { candidates } = chooser;
  for (const [question, share] of [
    [query, QUERY_SHARE],
    [task, TASK_SHARE],
  ] as const) {
    if (!question) continue;
    await yieldIfBusy();
    const relevance = relevanceTo(question, analyses);
    const matching: [Candidate<Of>, number][] = [];
    candidates.forEach((candidate, at) => {
      const score = relevance[at] ?? 0;
      candidate.boost += score;
      if (score >= LEAST_RELEVANCE) matching.push([candidate, score]);
    });
    const until = chooser.spent + (room - chooser.spent) * share;
    for (const [candidate] of matching.sort((a, b) => b[1] - a[1])) {
      if (chooser.spent >= until) break;
      if (!chooser.repeats(candidate)) chooser.take(candidate, room);
    }
  }
  const needed = candidates.filter(({ source }) => source.isNeeded);
  await chooser.takeBest(needed, chooser.spent + (room - chooser.spent) * NEEDED_SHARE, room);
  await chooser.takeBest(candidates, room * SURPLUS, room);
  return chooser.choices;
}

class Chooser<Of extends Source> {
  readonly candidates: Candidate<Of>[] = [];
  readonly choices: Choice<Of>[] = [];
  spent = 0;
  /** What it is worth to show each specific. 0 once it is shown. */
  private readonly worth = new Float32Array(SLOTS);
  private readonly opened = new Set<Of>();

  constructor(
    sources: readonly Of[],
    shown: readonly Analysis[],
    private readonly yieldIfBusy: () => Promise<void> | undefined,
  ) {
    for (const source of sources) {
      const { passages, tokens } = source.analysis;
      // What came up often and lately comes up again. One mention in a long page says less than one in a short note.
      const mention = (source.isOwn ? OWN_WEIGHT : 1) / Math.sqrt(source.age * (tokens + LINE_TOKENS));
      passages.forEach((passage, index) => {
        for (const packed of passage.specifics)
          this.worth[hashIn(packed) & (SLOTS - 1)] = this.worthOf(packed) + mention * amountIn(packed);
        this.candidates.push({ source, index, passage, boost: 1, bound: Infinity });
      });
    }
    for (const { passages } of shown) for (const passage of passages) this.markShown(passage);
  }

  /** The same text is in the view already. */
  repeats({ passage }: Candidate<Of>): boolean {
    return this.worthOf(passage.specifics[0] ?? 0) === 0;
  }

  /** Greedy, by a falling threshold, which needs neither a sort nor a heap. */
  async takeBest(candidates: readonly Candidate<Of>[], until: number, room: number): Promise<void> {
    for (let threshold = Infinity; ;) {
      let best = 0;
      for (const candidate of candidates) {
        if (this.spent >= until) return;
        if (candidate.bound >= threshold) {
          const gain = this.gainOf(candidate);
          const { tokens } = candidate.passage;
          const cost = tokens + (this.opened.has(candidate.source) ? 0 : LINE_TOKENS);
          if (gain / cost >= threshold) this.take(candidate, room);
          else candidate.bound = gain / tokens;
        }
        best = Math.max(best, candidate.bound);
      }
      if (best === 0) return;
      threshold = Math.min(best, threshold * THRESHOLD_STEP);
      await this.yieldIfBusy();
    }
  }

  /** A value comes with its labels, and with the start of its tool call or results. */
  take(candidate: Candidate<Of>, room: number): void {
    const { source, index } = candidate;
    candidate.bound = 0;
    const opening = this.opened.has(source) ? [] : (source.group ?? [source]);
    const passages: [Of, number][] = [];
    let tokens = opening.length * LINE_TOKENS;
    for (const member of opening) {
      const all = member.analysis.passages;
      const first = source.group ? all.findIndex(({ isLabel }) => !isLabel) : -1;
      all.forEach(({ isLabel }, at) => (isLabel || at === first) && passages.push([member, at]));
    }
    if (!passages.some(([member, at]) => member === source && at === index)) passages.push([source, index]);
    const added = passages.flatMap(([member, at]) => member.analysis.passages[at] ?? []);
    for (const passage of added) tokens += passage.tokens;
    if (tokens > room) return;
    for (const member of opening) this.opened.add(member);
    for (const passage of added) this.markShown(passage);
    this.choices.push({ passages, tokens });
    this.spent += tokens;
  }

  private gainOf({ passage, boost }: Candidate<Of>): number {
    let gain = 0;
    for (const packed of passage.specifics) gain += this.worthOf(packed);
    return gain * boost;
  }

  private worthOf(packed: number): number {
    return this.worth[hashIn(packed) & (SLOTS - 1)] ?? 0;
  }

  private markShown({ specifics }: Passage): void {
    for (const packed of specifics) this.worth[hashIn(packed) & (SLOTS - 1)] = 0;
  }
}
