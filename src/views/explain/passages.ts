import { redact } from "../../kernel/access/redaction.js";
import type { FieldMeta } from "../../kernel/fields/records.js";
import { type Json, parseJson } from "../../kernel/json/index.js";
import type { StateRecord } from "../../kernel/state/records.js";
import type { Records } from "../../kernel/state/snapshot.js";
import type { Shown } from "../../store/receipts.js";
import { yieldingWhenBusy } from "../../store/yielding.js";
import { withoutBase64 } from "../context/base64.js";
import { withoutRawOutput } from "../context/conventions.js";
import type { Entry } from "../context/entry.js";
import { entriesNewestFirst } from "../context/lists.js";
import { excerptOf } from "../context/passages/split.js";

/** Cuts the passages from history again, since a receipt holds no text. Undefined once the field is erased. */
export async function passagesSeen(
  state: Records,
  field: StateRecord<FieldMeta>,
  { passages = [], masks = [] }: Shown["items"][number],
): Promise<object[] | undefined> {
  const { key: name, version, agent: updatedBy, value, meta } = field;
  const heading: Entry = { section: "state", kind: "field", name, version, updatedBy, masks };
  const wanted = new Map(passages.map((each) => [each.item, each]));
  const seen: { item?: number | undefined; value: Json }[] = [];
  const cut = (item: number | undefined, text: string | undefined): void => {
    const shown = wanted.get(item);
    if (!shown || text === undefined) return;
    const spans = shown.spans.map(([start = 0, end = 0]) => [start, end] as const);
    seen.push({ ...shown, value: excerptOf(parseJson(text), spans) });
  };
  if (meta.list) {
    const yieldIfBusy = yieldingWhenBusy();
    for await (const entry of entriesNewestFirst(state, { heading, list: meta.list, since: 0 })) {
      cut(entry.item?.position, entry.value);
      if (seen.length === wanted.size) break;
      await yieldIfBusy();
    }
  } else if (value !== undefined) {
    cut(undefined, withoutBase64(withoutRawOutput({ ...heading, value: redact(value, masks) }).value ?? ""));
  }
  return seen.length > 0 ? seen.sort((a, b) => (a.item ?? 0) - (b.item ?? 0)) : undefined;
}
