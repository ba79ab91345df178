import { isDeepStrictEqual } from "node:util";

const TTL = 10;
const open = (rule) => ({ write: ["*"], ...rule });
export const rules = {
  note: open({ onConflict: "overwrite" }),
  brief: open({ onConflict: "overwrite", ttlSeconds: TTL }),
  log: open({ reducer: "append" }),
  recent: open({ reducer: "append", itemTtlSeconds: TTL }),
  set: open({ reducer: "union", itemTtlSeconds: TTL }),
  ...Object.fromEntries(
    ["merge", "sum", "min", "max", "once"].map((reducer) => [reducer, open({ reducer })]),
  ),
};

export const valuesOf = (fields) =>
  Object.fromEntries(
    Object.entries(fields).map(([path, { items, value }]) => [
      path,
      items?.map((item) => item.value) ?? value,
    ]),
  );

/** Each gives the field's next content, or undefined to remove it, or throws if the commit is refused. */
const operations = {
  write({ path, value }, field, stamp) {
    const { reducer, ttlSeconds = Infinity } = rules[path];
    if (reducer === "append" || reducer === "union") {
      const items = [...(field?.items ?? [])];
      for (const each of value)
        if (reducer === "append" || !items.some((item) => item.value === each))
          items.push({ value: each, ...stamp });
      return { items };
    }
    if (reducer === "once" && field) throw new Error("immutable");
    const combine = { sum: (a, b) => a + b, min: Math.min, max: Math.max, merge: (a, b) => ({ ...a, ...b }) }[
      reducer
    ];
    return { value: combine && field ? combine(field.value, value) : value, until: stamp.at + ttlSeconds };
  },
  delete({ path }, field) {
    if (!field) throw new Error("not_found");
    if (path === "once") throw new Error("immutable");
  },
  compact({ throughSeq, summary }, field, stamp) {
    if (!field) throw new Error("not_found");
    const covered = field.items.filter((item) => item.throughSeq || item.seq <= throughSeq);
    if (covered.length === 0 || covered[0].throughSeq >= throughSeq) throw new Error("version_conflict");
    const item = { value: summary, ...stamp, at: covered.at(-1).at, throughSeq };
    return { items: [item, ...field.items.slice(covered.length)] };
  },
};

function restored(present, old, now) {
  const fields = { ...old, once: present.once };
  if (old.brief)
    fields.brief =
      present.brief?.value === old.brief.value ? present.brief : { ...old.brief, until: now + TTL };
  return fields;
}

const withoutAbsent = (fields) => Object.fromEntries(Object.entries(fields).filter(([, field]) => field));

/** A workflow's history, kept as a whole copy of its fields for each `seq`. Times are in seconds. */
export class PlainHistory {
  states = [{}, {}];
  now = 0;

  get seq() {
    return this.states.length - 1;
  }

  /** The code that the commit is refused with, if any. */
  commit(agent, ops) {
    let fields = { ...this.states.at(-1) };
    const stamp = { agent, seq: this.seq + 1, at: this.now };
    for (const input of ops) {
      try {
        if (input.op === "restore") fields = restored(fields, this.states[input.at], this.now);
        else fields[input.path] = operations[input.op](input, fields[input.path], stamp);
      } catch (error) {
        return error.message;
      }
    }
    this.states.push(withoutAbsent(fields));
    return undefined;
  }

  expire() {
    const fields = { ...this.states.at(-1) };
    for (const [path, { items, until }] of Object.entries(fields)) {
      if (until <= this.now) delete fields[path];
      else if (rules[path].itemTtlSeconds)
        fields[path] = { items: items.filter(({ at }) => at + TTL > this.now) };
    }
    if (!isDeepStrictEqual(fields, this.states.at(-1))) this.states.push(fields);
  }

  diff(from, to) {
    const [before, after] = [valuesOf(this.states[from]), valuesOf(this.states[to])];
    return Object.keys(rules)
      .sort()
      .filter((path) => !isDeepStrictEqual(before[path], after[path]))
      .map((path) => [path, before[path], after[path]]);
  }
}
