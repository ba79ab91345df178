import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Actor } from "../kernel/access/actor.js";
import { taskLimits } from "../kernel/limits.js";
import { taskTopics } from "../kernel/tasks/records.js";
import type { Database } from "./database/index.js";
import { anyOf } from "./database/sql.js";
import type { WorkflowFailures } from "./failures.js";
import type { Feed } from "./feed/feed.js";
import { topicSubject } from "./feed/subject.js";
import type { Head } from "./reading/head.js";
import { hasMember } from "./reading/members.js";
import type { Placements } from "./schemas/placements.js";
import { BUSY_MS, type CommitObserver, type Pipeline } from "./writing/pipeline.js";

const WORKFLOWS_PER_PASS = 100;
/** A step takes longer only while another server holds the workflow's lock. */
const LONGEST_STEP_MS = 2000;
const BACKLOGS_REMEMBERED = 10_000;

type DueWorkflow = Pick<Head, "pk" | "project" | "id" | "dueAt">;

interface TimersContext {
  readonly database: Database;
  readonly pipeline: Pipeline;
  readonly feed: Feed;
  readonly failures: WorkflowFailures;
  readonly placements: Placements;
  now(): number;
}

/** Carries out what is due for work that spans workflows: one step for each, so that no backlog holds up the rest. */
export class Timers {
  /** By `pk`: a time at which a step could not carry out all that was due. */
  private readonly backlogs = new LRUCache<number, number>({ max: BACKLOGS_REMEMBERED });
  /** Workflows whose step is still under way, and is no longer waited for. */
  private readonly slow = new Map<number, Promise<unknown>>();
  /** Workflows with more to do, which have had their turn in this round of the sweeper. */
  private served: number[] = [];

  constructor(private readonly context: TimersContext) {}

  readonly observe: CommitObserver = ({ pk, project }, _written, _commits, behindAt) => {
    if (behindAt !== undefined) this.backlogs.set(pk, behindAt);
    // Claims have passed over its tasks until now.
    else if (this.backlogs.delete(pk)) this.context.feed.publish(topicSubject(project, taskTopics.queues));
  };

  /** For a request: waits for one step, unless that is known not to be enough. False if it did not wait. */
  async advance(workflow: DueWorkflow): Promise<boolean> {
    if (this.isBehind(workflow) || this.context.failures.isBackedOff("timers", workflow.pk)) return false;
    await this.step(workflow);
    return true;
  }

  /**
   * Advances the agents' workflows, and then searches them. The latest to fall due come first, since a backlog is old.
   * Finding nothing tells a worker that there is no work, so that is worth the rest of a slow step and a second search.
   */
  async advanceAndSearch<Found>(
    project: string,
    actors: readonly Actor[],
    search: () => Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    const due = await this.selectDue([])
      .where("project", "=", project)
      .$if(!actors.some(({ admin }) => admin), (query) => query.where((eb) => hasMember(eb, actors)))
      .orderBy("due_at", "desc")
      .execute();
    await Promise.all(due.map((workflow) => this.advance(workflow)));
    const underWay = due.flatMap(({ pk }) => this.slow.get(pk) ?? []);
    const found = await search();
    if (found || underWay.length === 0) return found;
    await Promise.race([
      Promise.allSettled(underWay),
      sleep(taskLimits.claimWaitForTimersSeconds * 1000, undefined, { ref: false }),
    ]);
    return search();
  }

  /** The sweeper's bounded pass. True if more is waiting. */
  async pass(): Promise<boolean> {
    const due = await this.selectDue([...this.served, ...this.slow.keys()])
      .orderBy("due_at")
      .execute();
    await Promise.all(due.map((workflow) => this.step(workflow)));
    for (const workflow of due) if (this.isBehind(workflow)) this.served.push(workflow.pk);
    return due.length === WORKFLOWS_PER_PASS || this.served.splice(0).length > 0;
  }

  private isBehind({ pk, dueAt = Infinity }: DueWorkflow): boolean {
    return this.slow.has(pk) || dueAt <= (this.backlogs.get(pk) ?? -1);
  }

  private selectDue(except: readonly number[]) {
    const { database, failures, placements } = this.context;
    const { moving } = placements;
    const skipped = [...except, ...failures.backedOff("timers")];
    return database.kysely
      .selectFrom("workflows")
      .select(["pk", "project", "id", "due_at as dueAt"])
      .$narrowType<{ dueAt: number }>()
      .where("due_at", "<=", this.context.now())
      .$if(skipped.length > 0, (query) => query.where((eb) => eb.not(eb("pk", "=", anyOf(skipped)))))
      .$if(moving.length > 0, (query) => query.where("project", "not in", moving))
      .limit(WORKFLOWS_PER_PASS);
  }

  private async step(workflow: DueWorkflow): Promise<void> {
    const { pipeline, failures } = this.context;
    const patienceMs = pipeline.hasCommitsQueued(workflow) ? BUSY_MS : LONGEST_STEP_MS;
    const step = failures.contain("timers", workflow, pipeline.stepTimers(workflow));
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.slow.set(workflow.pk, step);
        resolve();
      }, patienceMs);
      void step
        .finally(() => {
          clearTimeout(timer);
          this.slow.delete(workflow.pk);
        })
        .then(resolve, reject);
    });
  }
}
