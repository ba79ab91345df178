import { PERSON_PREFIX } from "../names.js";
import { Refusal, quote } from "../refusal.js";
import { ONLY } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import type { BoundSelectors, FieldRule } from "../workflow/field-rules.js";
import { Workflow, type WorkflowMeta } from "../workflow/records.js";
import { type CompiledSpec, loadSpec } from "../workflow/spec.js";
import type { Actor } from "./actor.js";
import { isGranted } from "./grants.js";
import { type HeldLease, Lease } from "./lease.js";
import type { Pointer } from "./redaction.js";
import { COORDINATOR, type Member, selects } from "../workflow/selectors.js";

export function workflowNotFound(id: string): Refusal {
  return new Refusal(
    "not_found",
    `This project has no workflow ${quote(id)} with you as a member. GET /v1/workflows lists yours.`,
  );
}

/** An actor's rights in a workflow, or undefined if it is no member. */
export async function findAccess(state: Records, actor: Actor): Promise<Access | undefined> {
  const workflow = (await state.get(Workflow, ONLY))?.meta;
  if (!workflow || (actor.workflow ?? workflow.id) !== workflow.id) return undefined;
  const access = new Access(state, actor, workflow, await loadSpec(state, workflow));
  return access.isMember ? access : undefined;
}

/** The one ACL check. Every read, write and error that could reveal a value asks here. */
export class Access implements Member {
  readonly agent: string;
  readonly roles: ReadonlySet<string>;
  readonly isMember: boolean;
  /** True for admins too, as is `isCoordinator`. */
  readonly isCreator: boolean;
  readonly isCoordinator: boolean;
  readonly maxPriority: number;

  constructor(
    private readonly state: Records,
    readonly actor: Actor,
    readonly workflow: WorkflowMeta,
    readonly spec: CompiledSpec,
  ) {
    const membership = spec.membershipOf(actor.agent);
    const created = actor.agent === workflow.creator;
    this.agent = actor.agent;
    this.roles = new Set([...(membership?.roles ?? []), ...(created ? [COORDINATOR] : [])]);
    this.isCreator = created || actor.admin;
    this.isMember = membership !== undefined || this.isCreator;
    this.isCoordinator = this.roles.has(COORDINATOR) || actor.admin;
    this.maxPriority = membership?.maxPriority ?? 3;
  }

  /** The rights of another agent of the project, who may be no member. */
  of(agent: string, admin = false): Access {
    return new Access(this.state, { project: this.actor.project, agent, admin }, this.workflow, this.spec);
  }

  /** Whether the selectors name this agent. Being an admin does not count. */
  isNamedBy(selectors: readonly string[]): boolean {
    return this.isMember && selectors.some((selector) => selects(selector, this));
  }

  /** Whether a rule's selectors let this agent in, and if only as a task's holder, which task. */
  async admission({ selectors, bindings }: BoundSelectors): Promise<{ asHolderOf?: string } | undefined> {
    if (this.actor.admin || this.isNamedBy(selectors)) return {};
    if (!this.isMember) return undefined;
    if (bindings.agent === this.agent && selectors.includes("{agent}")) return {};
    if (bindings.task === undefined || !selectors.includes("{task}")) return undefined;
    const lease = await this.state.get(Lease, bindings.task);
    return lease?.meta.holder === this.agent ? { asHolderOf: bindings.task } : undefined;
  }

  async canRead(path: string): Promise<boolean> {
    if (this.actor.admin) return true;
    const rule = this.spec.fields.ruleFor(path);
    if (!rule || !this.isMember) return false;
    return (await this.admission(rule.read)) !== undefined || isGranted(this.state, this.agent, "read", path);
  }

  /** The parts of a readable value that are masked for this agent. */
  async redactions(path: string): Promise<Pointer[]> {
    const masked: Pointer[] = [];
    for (const { pointer, except } of this.spec.fields.ruleFor(path)?.redact ?? []) {
      if (!(await this.admission(except))) masked.push(pointer);
    }
    return masked;
  }

  /** Needed to compute with a value, since the result would show the masked parts. */
  async canReadWhole(path: string): Promise<boolean> {
    return (await this.canRead(path)) && (await this.redactions(path)).length === 0;
  }

  async requireRead(path: string): Promise<void> {
    if (await this.canRead(path)) return;
    const rule = this.spec.fields.requireRule(path);
    throw this.denied("read", path, rule.read);
  }

  async canWrite(path: string): Promise<boolean> {
    const rule = this.spec.fields.ruleFor(path);
    if (!rule || !this.isMember) return false;
    return (
      (await this.admission(rule.write)) !== undefined || isGranted(this.state, this.agent, "write", path)
    );
  }

  async requireWrite(path: string, lease: HeldLease | undefined): Promise<FieldRule> {
    const rule = this.spec.fields.requireRule(path);
    const admission = await this.admission(rule.write);
    if (admission && (admission.asHolderOf === undefined || admission.asHolderOf === lease?.task))
      return rule;
    if (this.isMember && (await isGranted(this.state, this.agent, "write", path))) return rule;
    if (admission?.asHolderOf !== undefined) {
      throw new Refusal(
        "lease_required",
        `${quote(path)} belongs to the holder of task ${quote(admission.asHolderOf)}. ` +
          "Send that claim's token as `lease`, or in the Stateboard-Lease header.",
        { path },
      );
    }
    const advice = (await this.admission(rule.propose))
      ? " You may propose a change: POST it to …/proposals."
      : "";
    throw this.denied("write", path, rule.write, advice);
  }

  requireCreator(action: string): void {
    if (this.isCreator) return;
    throw new Refusal(
      "forbidden",
      `Only the workflow's creator, ${quote(this.workflow.creator)}, or an admin may ${action}.`,
    );
  }

  requireCoordinator(action: string): void {
    if (!this.isCoordinator)
      throw new Refusal("forbidden", `Only an agent with the role coordinator may ${action}.`);
  }

  /** For a refusal: tells a person whom the selectors or the spec's `agents` name only with capitals. */
  caseAdvice(selectors: readonly string[]): string {
    if (!this.agent.startsWith(PERSON_PREFIX)) return "";
    const meant = [...selectors, ...Object.keys(this.spec.source.agents ?? {})].find(
      (name) => name !== this.agent && name.toLowerCase() === this.agent,
    );
    return meant === undefined
      ? ""
      : ` ${quote(meant)} is another name: a sign-in puts the address in lower case, so write it so.`;
  }

  denied(verb: string, path: string, { selectors, bindings }: BoundSelectors, advice = ""): Refusal {
    const allowed = selectors.slice(0, 20).map((selector) => {
      if (selector === "{agent}") return bindings.agent;
      return selector === "{task}" ? `the holder of task ${bindings.task ?? ""}` : selector;
    });
    const who = allowed.length > 0 ? allowed.join(", ") : "admins only";
    return new Refusal(
      "forbidden",
      `${quote(this.agent)} may not ${verb} ${quote(path)}. Allowed: ${who}.${advice}${this.caseAdvice(selectors)}`,
      { path },
    );
  }
}
