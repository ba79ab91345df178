import type { Logger } from "pino";
import { isFatal, sqlState } from "../errors.js";
import { type Connector, hangUp } from "./connector.js";
import { Liveness } from "./liveness.js";
import { CONNECT_TIMEOUT_MS } from "./timeouts.js";

/**
 * Keeps the schema on its node until the transaction ends. Otherwise a move could end between two statements, and the
 * second would have neither the snapshot nor the row locks of the first. 5 is Postgres's number for a share lock.
 */
export const HOLD_PLACEMENT = `SELECT lock_shard_metadata(5, ARRAY[shardid])
  FROM pg_dist_shard WHERE logicalrelid = 'workflows'::regclass`;

/**
 * Whether the coordinator reports that it lost a node, or gave up on it. The connection to the coordinator is still
 * good, and the node may yet commit. Citus gives a commit that it could not finish the code of an internal error.
 */
export function isNodeFailure(error: Error, commits: boolean): boolean {
  const state = sqlState(error) ?? "";
  return !isFatal(error) && (/^(08|57)/.test(state) || (commits && state === "XX000"));
}

/** The coordinator goes on answering while a node is silent, so each node has a `Liveness` of its own. */
export class CitusNodes {
  readonly #byNode = new Map<string, Liveness>();

  constructor(
    private readonly connector: Connector,
    private readonly log: Logger,
  ) {}

  /** `node` is `host:port`. */
  liveness(node: string): Liveness {
    const liveness =
      this.#byNode.get(node) ??
      new Liveness(() => this.#answers(node).catch(() => false), this.log.child({ node }));
    this.#byNode.set(node, liveness);
    return liveness;
  }

  close(): void {
    for (const liveness of this.#byNode.values()) liveness.close();
  }

  async #answers(node: string): Promise<boolean> {
    const colon = node.lastIndexOf(":");
    const check = {
      text: `SELECT WHERE CASE WHEN set_config('citus.node_connection_timeout', '2s', true) <> ''
        THEN citus_check_connection_to_node($1, $2) END`,
      values: [node.slice(0, colon), node.slice(colon + 1)],
      query_timeout: CONNECT_TIMEOUT_MS,
    };
    const client = await this.connector.open();
    try {
      return (await client.query(check)).rowCount === 1;
    } finally {
      hangUp(client);
    }
  }
}
