import { sql } from "kysely";
import { decideApproval } from "../kernel/approvals/decide.js";
import { Approval, type ApprovalMeta, VoteReason } from "../kernel/approvals/records.js";
import { requestApproval } from "../kernel/approvals/request.js";
import { approvalWordedBy, pathsNamedBy } from "../kernel/approvals/wording.js";
import { Reason } from "../kernel/commit/request.js";
import { parseErasablePath } from "../kernel/fields/erasable.js";
import { Erasure, Field, FieldCopy } from "../kernel/fields/records.js";
import { UnionEntry } from "../kernel/fields/union.js";
import type { OriginCheckStep } from "../kernel/forks/origin-check.js";
import type { EraseStep } from "../kernel/history/erase.js";
import { Remark } from "../kernel/fields/remarks.js";
import { Refusal } from "../kernel/refusal.js";
import { joinKey } from "../kernel/state/records.js";
import { valueDigest } from "./audit/chain.js";
import type { Session } from "./database/index.js";
import { allowLongStatements, anyOf, givenRows } from "./database/sql.js";
import { forgetPromotedFrom } from "./memories/forget.js";
import type { Head } from "./reading/head.js";
import { keyInRange, pagedRows } from "./reading/pages.js";
import { type RevisionKey, selectRevisions } from "./reading/rows.js";
import type { RevisionRow } from "./tables.js";

const ROWS_PER_UPDATE = 2000;

/** Forgets a field's values wherever the workflow copied them. Each leaves its salted digest, so the audit verifies. */
export async function eraseField(
  session: Session,
  { pk }: Head,
  { path, seq, fieldSeq }: EraseStep,
): Promise<void> {
  await allowLongStatements(session);
  const { kysely } = session;
  const underPath = keyInRange({ prefix: joinKey(path, "") });
  const earlier = kysely
    .selectFrom("revisions")
    .select(["kind", "key", "seq"])
    .where("workflow", "=", pk)
    .where("seq", "<", seq);
  const touching = await earlier
    .where((eb) =>
      eb.or([
        eb.and({ kind: Field.name, key: path }).and("seq", "<", fieldSeq),
        eb("kind", "=", FieldCopy.name).and(underPath),
      ]),
    )
    .execute();
  const commits = [...new Set(touching.map((revision) => revision.seq))];
  const remarks = await earlier.where("kind", "=", Remark.name).where("seq", "=", anyOf(commits)).execute();
  const wording = await approvalWording(session, pk, path, seq);
  const reasoned = new Set([...commits, ...wording.filter(isAct).map((revision) => revision.seq)]);
  const reasons = [...reasoned].map((commit) => ({ kind: Reason.name, key: "", seq: commit }));
  const toErase = [...touching, ...remarks, ...wording, ...reasons];
  for (let start = 0; start < toErase.length; start += ROWS_PER_UPDATE)
    await blank(session, pk, toErase.slice(start, start + ROWS_PER_UPDATE));

  await kysely
    .deleteFrom("records")
    .where((eb) => eb.and({ workflow: pk, kind: UnionEntry.name }).and(underPath))
    .execute();
  await kysely
    .updateTable("idempotency")
    .set({ reply: null })
    .where((eb) => eb("workflow", "=", pk).and(eb.val(path), "=", eb.fn.any("copies")))
    .execute();
  await kysely
    .updateTable("refusals")
    .set({ detail: "Erased with the field." })
    .where((eb) => eb.and({ workflow: pk, path }))
    .execute();
  await forgetPromotedFrom(session, pk, path);
}

export class OriginErased extends Refusal {
  constructor() {
    super(
      "unavailable",
      "The origin was being erased while it was copied, so no fork was made. Send the request again.",
      { retryAfterSeconds: 1 },
    );
  }
}

/** Under the lock, an erase comes either before the fork and fails it, or after it and finds it. */
export async function checkOrigin({ kysely }: Session, { pk, readAt }: OriginCheckStep): Promise<void> {
  const origin = await kysely
    .selectFrom("workflows")
    .select("pk")
    .where("pk", "=", pk)
    .forShare()
    .executeTakeFirst();
  if (!origin)
    throw new Refusal("unavailable", "The origin was purged while it was copied, so no fork was made.");
  const erasure = await kysely
    .selectFrom("records")
    .select("key")
    .where((eb) => eb.and({ workflow: pk, kind: Erasure.name }).and("version", ">", readAt))
    .limit(1)
    .executeTakeFirst();
  if (erasure) throw new OriginErased();
}

/** Asking and deciding are what the commit's own reason speaks of; going stale or expiring is not. */
function isAct({ ops }: Pick<RevisionRow, "ops">): boolean {
  return ops.includes(requestApproval.name) || ops.includes(decideApproval.name);
}

/** The revisions that hold the titles, descriptions and votes' reasons of the approvals that name the field. */
async function approvalWording(
  session: Session,
  workflow: number,
  path: string,
  before: number,
): Promise<(RevisionKey & Pick<RevisionRow, "ops">)[]> {
  // An approval names the effect that it carries by id.
  const mention = JSON.stringify(parseErasablePath(path)?.id ?? path);
  const mentioning = await session.kysely
    .selectFrom("records")
    .select(["key", "meta"])
    .where((eb) => eb.and({ workflow, kind: Approval.name }))
    .where((eb) => eb(eb.fn("strpos", ["meta", eb.val(mention)]), ">", 0))
    .execute();
  const naming = mentioning.filter(({ meta }) =>
    pathsNamedBy(JSON.parse(meta) as ApprovalMeta).includes(path),
  );
  if (naming.length === 0) return [];
  const all = await session.kysely
    .selectFrom("revisions")
    .select(["kind", "key", "seq", "ops"])
    .where((eb) =>
      eb.and({ workflow, kind: anyOf([Approval.name, VoteReason.name]) }).and("seq", "<", before),
    )
    .execute();
  const ids = new Set<string | undefined>(naming.map(({ key }) => key));
  return all.filter((revision) => ids.has(approvalWordedBy(revision)));
}

/** Blanks revisions, and the current rows that are copies of them. */
async function blank(session: Session, workflow: number, keys: readonly RevisionKey[]): Promise<void> {
  const intact = selectRevisions(session, workflow, keys).select("q.n").where("r.salt", "is not", null);
  const rows = pagedRows<RevisionRow & { n: number }>(session, {
    page: (last, size) =>
      intact
        .where("q.n", ">", last?.n ?? -1)
        .orderBy("q.n")
        .limit(size),
    order: "n",
    sizedBy: ["value", "added"],
  });
  const digests: (RevisionKey & { digest: string | null })[] = [];
  for await (const row of rows)
    digests.push({ kind: row.kind, key: row.key, seq: row.seq, digest: valueDigest(row) });
  const erased = givenRows(digests, "kind text, key text, seq bigint, digest text");
  await session.kysely
    .updateTable("revisions as r")
    .from(erased)
    .set((eb) => ({ value: null, added: null, salt: null, erased_digest: eb.ref("q.digest") }))
    .where(sql<boolean>`(r.workflow, r.kind, r.key, r.seq) = (${workflow}, q.kind, q.key, q.seq)`)
    .execute();
  await session.kysely
    .updateTable("records as r")
    .from(erased)
    .set({ value: null })
    .where(sql<boolean>`(r.workflow, r.kind, r.key, r.version) = (${workflow}, q.kind, q.key, q.seq)`)
    .execute();
}
