import { pathProblem } from "../names.js";

/** What a pattern's placeholders stood for in a path. */
export interface Bindings {
  agent?: string;
  task?: string;
}

const ONE_SEGMENT = new Set(["*", "{agent}", "{task}"]);

export function patternProblem(text: string): string | undefined {
  const problem = pathProblem(text);
  if (problem) return problem;
  const segments = text.split("/");
  if (segments.slice(0, -1).includes("**")) return "may have ** only as its last segment";
  if (segments.some((segment) => /[*{}]/.test(segment) && segment !== "**" && !ONE_SEGMENT.has(segment))) {
    return "has an unknown wildcard; a whole segment may be *, {agent} or {task}, and the last one **";
  }
  const repeated = ["{agent}", "{task}"].find(
    (name) => segments.indexOf(name) !== segments.lastIndexOf(name),
  );
  return repeated && `may have ${repeated} only once`;
}

export class Pattern {
  readonly segments: readonly string[];
  /** Sorts the more specific pattern first: left to right, a literal, then one segment, then `**`. */
  readonly rank: string;
  /** Equal for two patterns that match the same paths. */
  readonly shape: string;

  constructor(readonly text: string) {
    this.segments = text.split("/");
    this.rank = this.segments
      .map((segment) => (segment === "**" ? 2 : ONE_SEGMENT.has(segment) ? 1 : 0))
      .join("");
    this.shape = this.segments.map((segment) => (ONE_SEGMENT.has(segment) ? "*" : segment)).join("/");
  }

  match(path: readonly string[]): Bindings | undefined {
    const open = this.segments.at(-1) === "**";
    if (open ? path.length < this.segments.length : path.length !== this.segments.length) return undefined;
    const bindings: Bindings = {};
    for (const [index, segment] of this.segments.entries()) {
      if (segment === "{agent}") bindings.agent = path[index];
      else if (segment === "{task}") bindings.task = path[index];
      else if (segment !== "*" && segment !== "**" && segment !== path[index]) return undefined;
    }
    return bindings;
  }

  /** Whether some path matches both. */
  overlaps(other: Pattern): boolean {
    for (const [index, own] of this.segments.entries()) {
      const theirs = other.segments[index];
      if (theirs === undefined) return false;
      if (own === "**" || theirs === "**") return true;
      if (own !== theirs && !ONE_SEGMENT.has(own) && !ONE_SEGMENT.has(theirs)) return false;
    }
    return this.segments.length === other.segments.length;
  }

  /** The pattern with its wildcards filled from a path, to compare the two by spelling. */
  filledFrom(path: readonly string[]): string {
    return this.segments
      .map((segment, index) => {
        if (segment === "**") return path.slice(index).join("/");
        return ONE_SEGMENT.has(segment) ? (path[index] ?? "") : segment;
      })
      .join("/");
  }
}

export function bySpecificity(a: { pattern: Pattern }, b: { pattern: Pattern }): number {
  return a.pattern.rank < b.pattern.rank ? -1 : +(a.pattern.rank > b.pattern.rank);
}

interface Branch<Rule> {
  readonly next: Map<string, Branch<Rule>>;
  readonly rules: { readonly rule: Rule; readonly order: number }[];
}

/** Finds the rules that match a path, at no cost for those that cannot. */
export class PatternIndex<Rule extends { readonly pattern: Pattern }> {
  private readonly root: Branch<Rule> = { next: new Map(), rules: [] };

  constructor(rules: readonly Rule[]) {
    for (const [order, rule] of rules.entries()) {
      let branch = this.root;
      for (const segment of rule.pattern.shape.split("/")) {
        const next = branch.next.get(segment) ?? { next: new Map(), rules: [] };
        branch.next.set(segment, next);
        branch = next;
      }
      branch.rules.push({ rule, order });
    }
  }

  /** In the order in which they were given. */
  matching(path: string): (Rule & { bindings: Bindings })[] {
    const segments = path.split("/");
    const ends = new Set<Branch<Rule>>();
    let reached = [this.root];
    for (const segment of segments) {
      for (const { next } of reached) ends.add(next.get("**") ?? this.root);
      reached = reached.flatMap(({ next }) =>
        [...new Set([segment, "*"])].flatMap((step) => next.get(step) ?? []),
      );
    }
    return [...new Set([...ends, ...reached])]
      .flatMap(({ rules }) => rules)
      .sort((a, b) => a.order - b.order)
      .map(({ rule }) => ({ ...rule, bindings: rule.pattern.match(segments) ?? {} }));
  }
}
