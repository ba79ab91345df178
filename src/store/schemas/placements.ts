import { schemaLimits } from "../../kernel/limits.js";
import { Batcher } from "../batcher.js";
import type { Session } from "../database/index.js";
import { HAS_CITUS, nodesOfSchemas } from "./citus.js";

/** A project that has a schema of its own, or is getting one. */
export interface Placement {
  readonly project: string;
  readonly schema: string;
  /** How many the schema has had. */
  readonly migrations: number;
  readonly moved: boolean;
  readonly moving: boolean;
  /** The `host:port` of the Citus node that holds the schema. */
  readonly node: string | null;
}

// Raw: a move holds its row's lock, so one that crashed is not taken for one under way.
const PLACEMENTS = `
  SELECT project, schema, migrations, moved, ${HAS_CITUS} AS "hasCitus", NOT moved AND NOT EXISTS (
    SELECT FROM project_schemas free WHERE free.project = p.project AND NOT free.moved FOR SHARE SKIP LOCKED
  ) AS moving
  FROM project_schemas p ORDER BY project`;

export async function readPlacements(session: Session): Promise<Placement[]> {
  const rows = await session.query<Omit<Placement, "node"> & { hasCitus: boolean }>(PLACEMENTS);
  const nodes = rows[0]?.hasCitus ? await nodesOfSchemas(session) : undefined;
  return rows.map((row) => ({ ...row, node: nodes?.get(row.schema) ?? null }));
}

/**
 * Where each project lives, as this server last read it. A move shows here for `noticeSeconds` before it touches a
 * row. So a project that was not moving less than `trustSeconds` ago is still in its place, and nobody need ask.
 */
export class Placements {
  readonly observers = new Set<(placement: Placement) => void>();
  /** Background work leaves these projects alone, since it would wait for their locks. */
  moving: readonly string[] = [];
  private byProject = new Map<string, Placement>();
  private readAt = -Infinity;
  private readonly reads = new Batcher<undefined, undefined>(() => this.read().then(() => []), {
    inFlight: 1,
    maxWeight: Infinity,
  });

  constructor(private readonly shared: Session) {}

  of(project: string): Placement | undefined {
    return this.byProject.get(project);
  }

  /** Callers share a query, which starts after they called. */
  refresh(): Promise<undefined> {
    return this.reads.submit(undefined);
  }

  /** Whether the project is certain to be in the shared schema now. */
  isSurelyShared(project: string): boolean {
    const placement = this.of(project);
    const isRecent = performance.now() - this.readAt < schemaLimits.trustSeconds * 1000;
    return isRecent && !placement?.moving && !placement?.moved;
  }

  private async read(): Promise<void> {
    const startedAt = performance.now();
    const placements = await readPlacements(this.shared);
    this.byProject = new Map(placements.map((placement) => [placement.project, placement]));
    this.moving = placements.filter(({ moving }) => moving).map(({ project }) => project);
    this.readAt = startedAt;
    for (const placement of placements) for (const observer of this.observers) observer(placement);
  }
}
