import { setImmediate } from "node:timers/promises";
import { contextLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { withoutBase64 } from "./base64.js";
import { type Entry, type Section, lineOf, sectionTitles } from "./entry.js";
import type { ContextRequest } from "./request.js";
import type { CountTokens } from "./tokenizer.js";

const OMISSION_NOTICE = "# Some entries were left out for lack of space.\n";
const PASSAGE_NOTICE =
  "# A partial entry lists verbatim passages. For the rest, read its path or id at the version shown.\n";
const CHARACTERS_BETWEEN_BREAKS = 65_536;

export interface Omission extends Pick<Entry, "kind" | "name" | "part" | "version"> {
  /** Of a list that is shown in part. */
  readonly itemsLeftOut?: number;
}

/** Entries that are in the view together or not at all. */
export interface Placed {
  readonly entries: readonly Entry[];
  readonly tokens: number;
  /** Something more needed did not fit. */
  readonly followsMiss: boolean;
}

/**
 * Fits whole lines into a budget. Each line ends in a line break and none starts with one or with a slash, and the
 * encodings never join tokens across such a seam. So the lines' counts add up to the text's, in any order.
 */
export class Layout {
  /** In order of need. */
  readonly placed = new Set<Placed>();
  /** What did not fit, in the same order. */
  readonly missed: Entry[] = [];
  /** A section's heading is counted while the section has something in it. */
  private readonly sections = new Map<Section, { tokens: number; placed: number }>();
  private used = 0;
  private noticeTokens = 0;
  private passageNoticeTokens = 0;
  private missedCharacters = 0;
  private sinceBreak = 0;

  constructor(
    private readonly count: CountTokens,
    private readonly request: Pick<ContextRequest, "maxTokens" | "fit">,
    private readonly title: string,
    private readonly headings: Readonly<Record<Section, string>>,
  ) {}

  /** Room for the notices is always held back. */
  get remaining(): number {
    return this.request.maxTokens - this.used - this.noticeTokens - this.passageNoticeTokens;
  }

  /** Places what no view can do without, or says how much that takes. */
  async begin(essentials: readonly Entry[]): Promise<void> {
    this.noticeTokens = await this.count(OMISSION_NOTICE, Infinity);
    this.used = await this.count(this.title, Infinity);
    for (const entry of essentials) await this.add([entry], Infinity);
    if (this.remaining >= 0) return;
    const neededTokens = this.request.maxTokens - this.remaining;
    throw new Refusal(
      "invalid_request",
      `body.maxTokens: the heading, goal and task alone take ${neededTokens} tokens. Ask for at least that many.`,
      { neededTokens },
    );
  }

  /** False if there is no room even for the notice that explains passages. */
  async reserveForPassages(): Promise<boolean> {
    const tokens = await this.count(PASSAGE_NOTICE, Infinity);
    if (tokens < this.remaining) this.passageNoticeTokens = tokens;
    return this.passageNoticeTokens > 0;
  }

  /** Entries of one section. Undefined if they take more than `most` tokens: the caller reports that, or tries later. */
  async add(entries: readonly Entry[], most = this.remaining): Promise<Placed | undefined> {
    const section = await this.sectionOf(entries);
    const heading = section.placed === 0 ? section.tokens : 0;
    const text = entries.map(lineOf).join("");
    const tokens = await this.count(text, most - heading);
    await this.yieldToOtherRequests(text.length);
    if (tokens + heading > most) return undefined;
    this.used += tokens + heading;
    section.placed++;
    const placed = { entries, tokens, followsMiss: this.missed.length > 0 };
    this.placed.add(placed);
    return placed;
  }

  remove(placed: Placed): void {
    const section = this.sections.get(placed.entries[0]?.section ?? "state");
    this.placed.delete(placed);
    this.used -= placed.tokens + (section && --section.placed === 0 ? section.tokens : 0);
  }

  async offer(entry: Entry): Promise<boolean> {
    const shown = entry.value === undefined ? entry : { ...entry, value: withoutBase64(entry.value) };
    const added = await this.add([shown]);
    if (!added) this.miss(shown);
    return added !== undefined;
  }

  /** Offers each in turn, until so many have not fitted that neither the report nor passages could use more. */
  async offerEach<Candidate>(
    candidates: AsyncIterable<Candidate> | Iterable<Candidate>,
    offer: (candidate: Candidate) => Promise<boolean>,
  ): Promise<void> {
    let misses = 0;
    for await (const candidate of candidates) {
      if ((await offer(candidate)) || ++misses <= contextLimits.omittedShown) continue;
      const hasEnough =
        misses >= contextLimits.passageEntries || this.missedCharacters >= contextLimits.passageCharacters;
      if (this.request.fit !== "passages" || hasEnough) return;
    }
  }

  offerAll(entries: AsyncIterable<Entry> | Iterable<Entry>): Promise<void> {
    return this.offerEach(entries, (entry) => this.offer(entry));
  }

  /** It is reported as omitted, unless it comes in later, whole or in part. */
  miss(entry: Entry): void {
    this.missed.push(entry);
    this.missedCharacters += entry.value?.length ?? 0;
  }

  finish(lists: readonly Omission[]): {
    text: string;
    tokens: number;
    entries: Entry[];
    omissions: Omission[];
  } {
    const all = [...this.placed].flatMap((placed) => placed.entries);
    const lines = [this.title];
    const entries: Entry[] = [];
    for (const section of Object.keys(sectionTitles) as Section[]) {
      const placed = all.filter((entry) => entry.section === section).sort(byOrder);
      if (placed.length > 0) lines.push(this.headingOf(section));
      for (const entry of placed) {
        lines.push(lineOf(entry));
        entries.push(entry);
      }
    }
    const shown = new Set(this.missed.length > 0 ? entries.map(identityOf) : []);
    const omissions = [...this.missed.filter((entry) => !shown.has(identityOf(entry))), ...lists];
    const [cuts, omits] = [entries.some(({ spans }) => spans), omissions.length > 0];
    if (cuts) lines.push(PASSAGE_NOTICE);
    if (omits) lines.push(OMISSION_NOTICE);
    const tokens = this.used + (omits ? this.noticeTokens : 0) + (cuts ? this.passageNoticeTokens : 0);
    return { text: lines.join(""), tokens, entries, omissions };
  }

  private async sectionOf([entry]: readonly Entry[]): Promise<{ tokens: number; placed: number }> {
    const name = entry?.section ?? "state";
    const section = this.sections.get(name) ?? {
      tokens: await this.count(this.headingOf(name), Infinity),
      placed: 0,
    };
    this.sections.set(name, section);
    return section;
  }

  private headingOf(section: Section): string {
    return `## ${this.headings[section]}\n`;
  }

  /** A very large view must not hold up other requests. */
  private async yieldToOtherRequests(characters: number): Promise<void> {
    this.sinceBreak += characters;
    if (this.sinceBreak < CHARACTERS_BETWEEN_BREAKS) return;
    this.sinceBreak = 0;
    await setImmediate();
  }
}

function identityOf({ kind, name, part, version }: Entry): string {
  return JSON.stringify([kind, name, part, version]);
}

function byOrder(a: Entry, b: Entry): number {
  const [first, second] = [a.order ?? [a.version], b.order ?? [b.version]];
  for (let index = 0; index < Math.max(first.length, second.length); index++) {
    const difference = (first[index] ?? 0) - (second[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
