import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { templateLimits } from "../limits.js";
import { Refusal, asRefusal, quote } from "../refusal.js";

const PATTERNS_NAMED = 10;

/** Gathers the fields that would not fit a template's version, so that one refusal can name them all. */
export class Misfits {
  private readonly problems = new Map<string, string>();

  /** `access` is under the spec that the paths belong to. */
  constructor(
    private readonly draft: Draft,
    private readonly access: Access,
  ) {}

  add(path: string, detail: string): void {
    if (!this.problems.has(path)) this.problems.set(path, detail);
  }

  /** What `work` gives, or undefined if it is refused. */
  async catching<Result>(path: string, work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal || this.draft.ledger.work.isOverLimit) throw error;
      this.add(path, refusal.detail);
      return undefined;
    }
  }

  /** A field that the agent may not read stands under its rule's pattern, which every member can see in the spec. */
  async refuseIfAny(): Promise<void> {
    const { access, problems: found } = this;
    if (found.size === 0) return;
    const patternOf = (path: string): string => access.spec.fields.ruleFor(path)?.pattern ?? "**";
    const shown = new Map<string, string | undefined>();
    for (const [path, detail] of found) {
      if (shown.size === templateLimits.pathsShown) break;
      const name = (await access.canRead(path)) ? path : patternOf(path);
      shown.set(name, (await access.canReadWhole(path)) ? detail : shown.get(name));
    }
    // The detail is recorded, for readers with other rights.
    const patterns = [...new Set([...found.keys()].map(patternOf))].slice(0, PATTERNS_NAMED).map(quote);
    throw new Refusal(
      "schema_violation",
      `Nothing changed: what is under ${patterns.join(", ")} would not fit version ${String(this.draft.access.workflow.templateVersion)} ` +
        "of the template. Correct the fields in `paths`, or add steps for them in a further version.",
      { paths: [...shown.keys()], problems: [...shown].map(([path, detail]) => ({ path, detail })) },
    );
  }
}
