import { findAccess } from "../../kernel/access/access.js";
import type { Actor } from "../../kernel/access/actor.js";
import { Draft, Ledger } from "../../kernel/commit/draft.js";
import { kindsByName } from "../../kernel/decide/registry.js";
import { Reason } from "../../kernel/commit/request.js";
import { renewLapsedRetention } from "../../kernel/history/retention.js";
import { quote } from "../../kernel/refusal.js";
import { DUE_TOPIC, ONLY, linksOf } from "../../kernel/state/records.js";
import type { Snapshot } from "../../kernel/state/snapshot.js";
import { requireMayLend } from "../../kernel/lifecycle/lent-scopes.js";
import { Workflow } from "../../kernel/workflow/records.js";
import type { Keyring } from "../audit/keyring.js";
import type { Session } from "../database/index.js";
import { anyOf, givenRows } from "../database/sql.js";
import { newGuard, randomText } from "../random.js";
import type { Head } from "../reading/head.js";
import { Source } from "../reading/source.js";
import { StoredSnapshot } from "../reading/stored-snapshot.js";
import { WorkflowCache } from "../reading/workflow-cache.js";
import type { LinkRow } from "../tables.js";
import { sealCommit, stateRows } from "../writing/seal.js";
import { writeUnits } from "../writing/unit.js";

const LINKS_PER_STATEMENT = 2000;
const LINK_COLUMNS = ["workflow", "topic", "entry", "project"] as const;

function snapshotOf(session: Session, head: Head): Snapshot {
  return new StoredSnapshot(new Source(session), new WorkflowCache(head));
}

/** Derives current records from the last revisions, links from the records, and the next timer from the links. */
export async function rebuildState(session: Session, head: Head): Promise<Head> {
  const kinds = [...kindsByName.values()];
  const { kysely } = session;
  const logged = kinds.filter(({ keep }) => keep === "both").map(({ name }) => name);
  const last = kysely
    .selectFrom("revisions")
    .distinctOn(["kind", "key"])
    .selectAll()
    .where((eb) => eb.and({ workflow: head.pk, kind: anyOf(logged) }))
    .orderBy("kind", "desc")
    .orderBy("key", "desc")
    .orderBy("seq", "desc");
  const copied = ["workflow", "at", "kind", "key", "agent", "meta", "value"] as const;
  await kysely
    .insertInto("records")
    .columns(["version", ...copied])
    .expression(
      kysely
        .selectFrom(last.as("last"))
        .select(["seq", ...copied])
        .where("meta", "is not", null),
    )
    .execute();

  const state = snapshotOf(session, head);
  const links: LinkRow[] = [];
  const flush = () => {
    const rows = givenRows(links.splice(0), "workflow bigint, topic text, entry text, project text");
    return kysely
      .insertInto("links")
      .columns(LINK_COLUMNS)
      .expression(kysely.selectFrom(rows).select(LINK_COLUMNS))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  };
  let dueAt: number | undefined;
  for (const kind of kinds.filter((each) => "links" in each || "dueAt" in each)) {
    for await (const record of state.scan(kind)) {
      for (const { topic, entry, projectWide } of linksOf(kind, record)) {
        links.push({ workflow: head.pk, topic, entry, project: projectWide ? head.project : null });
        if (topic === DUE_TOPIC) dueAt = Math.min(dueAt ?? Infinity, parseInt(entry, 10));
      }
      if (links.length >= LINKS_PER_STATEMENT) await flush();
    }
  }
  await flush();
  await kysely
    .updateTable("workflows")
    .set({ due_at: dueAt ?? null })
    .where("pk", "=", head.pk)
    .execute();
  return { ...head, dueAt };
}

/**
 * One more commit, if the import changes anything: a new id, which the workflow's record holds, or a retention that
 * starts again because it ran out in the file. It lands with the import or not at all.
 */
export async function recordImport(
  session: Session,
  head: Head,
  { actor, keyring, now }: { actor: Actor; keyring: Keyring; now: number },
): Promise<Head> {
  const before = snapshotOf(session, head);
  const rules = await findAccess(before, { ...actor, workflow: undefined });
  if (!rules) throw new Error("An imported workflow has no record of its own");
  requireMayLend(actor, rules.spec.source.memoryScopes);
  const environment = { now: Math.max(now, head.at), randomText };
  const noOperations = () => Promise.reject(new Error("An import applies no operations"));
  const draft = new Draft(new Ledger(before, { ops: [] }, environment, noOperations, rules), actor);
  const renewed = await renewLapsedRetention(draft);
  if (!renewed && rules.workflow.id === head.id) return head;
  await draft.put(Workflow, ONLY, { meta: { ...rules.workflow, id: head.id } }, "workflow.import");
  const reason = `Imported from an export of ${quote(rules.workflow.id)}.`;
  await draft.put(Reason, ONLY, { meta: {}, value: JSON.stringify(reason) });

  const { entry, revisions } = await sealCommit(head, draft, keyring);
  const { seq, hash, at } = entry;
  const guard = newGuard();
  await writeUnits(session, [
    {
      head: { pk: head.pk, guard: head.guard, next_guard: guard, seq, hash, at, due_at: head.dueAt ?? null },
      entries: [entry],
      revisions,
      ...(await stateRows(head, draft.ledger.state)),
    },
  ]);
  return { ...head, guard, seq, hash, at };
}
