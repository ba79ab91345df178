import type { Access } from "../kernel/access/access.js";
import type { RecordKind, StateRecord } from "../kernel/state/records.js";
import type { Reading } from "../store/store.js";

export const attentionKinds = ["approval", "proposal", "handoff", "question", "effect"] as const;

interface Waiting {
  readonly from: string;
  readonly title?: unknown;
  readonly [member: string]: unknown;
}

type Awaitable<Value> = Value | Promise<Value>;

/** A kind of record that has the links of `awaitsAttention`. */
export interface AttentionSource<Meta = unknown> {
  readonly name: (typeof attentionKinds)[number];
  readonly kind: RecordKind<Meta>;
  /** The selectors that its links name. Without them, only the spec's rules tell for whom it waits. */
  addressees?(meta: Meta): readonly string[];
  /** It still waits once its workflow is closed. */
  readonly outlastsWorkflow?: boolean;
  waitsFor(access: Access, record: StateRecord<Meta>): Awaitable<boolean>;
  describe(record: StateRecord<Meta>, reading: Reading): Promise<Waiting>;
}
