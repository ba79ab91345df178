import { raw, resolve } from "../leaks/requests.js";

/** Each position of a kind gets all of its `always`, and a seeded few of the rest. */
export const BAD = {
  string: {
    always: ["a\0b", "a\ud83e"],
    sometimes: [
      "",
      " ",
      "x".repeat(3000),
      "__proto__",
      "constructor",
      "%_\\'\"",
      "*",
      "a/**/{x}",
      "../..",
      "🌊\u202e",
      "$1",
      7,
      null,
      [],
      {},
    ],
  },
  number: {
    always: [raw("1e999"), Number.MAX_SAFE_INTEGER],
    sometimes: [
      0,
      -1,
      0.5,
      2 ** 31,
      raw("1e-999"),
      raw("1e308"),
      raw("9223372036854775808"),
      raw("-0"),
      "NaN",
      "",
      null,
      true,
      [],
    ],
  },
  other: {
    always: [],
    sometimes: [
      null,
      0,
      "",
      [],
      {},
      [[]],
      [null],
      { "a\0": "\ud83e" },
      raw("1e999"),
      raw('{"__proto__":1}'),
      false,
    ],
  },
};

const alternatives = (schema) => (schema.oneOf ?? schema.anyOf)?.map(resolve);

/** The least that a schema takes, with real values where a name is known. */
function validValue(reference, values, name) {
  const schema = resolve(reference);
  if (schema.const !== undefined || schema.enum) return schema.const ?? schema.enum[0];
  if (alternatives(schema)) return validValue(alternatives(schema)[0], values, name);
  if (values[name]) return values[name][0];
  if (schema.type === "array") return [validValue(schema.items ?? {}, values)];
  if (schema.type !== "object")
    return schema.examples?.[0] ?? { string: "keeper", boolean: true }[schema.type] ?? 1;
  const members = (schema.required ?? []).map((key) => [
    key,
    validValue(schema.properties[key], values, key),
  ]);
  return Object.fromEntries(members);
}

/**
 * Every place in a value of this schema, as `{ name, kind, put(valid, bad, values) }`. An object's schema that is in
 * `seen` is not entered again, since many routes share the same parts.
 */
export function positionsIn(reference, seen, name = "") {
  const schema = resolve(reference);
  if (alternatives(schema)) return alternatives(schema).flatMap((one) => positionsIn(one, seen, name));
  const kind = { string: "string", integer: "number", number: "number" }[schema.type] ?? "other";
  const here =
    schema.const === undefined && schema.type !== "null" ? [{ name, kind, put: (_, bad) => bad }] : [];
  const identity = JSON.stringify(schema);
  if (!["object", "array"].includes(schema.type) || seen.has(identity)) return here;
  if (schema.type === "object") seen.add(identity);

  const inside = (inner, step, wrap) =>
    positionsIn(inner, seen, `${name}/${step}`).map((position) => ({
      ...position,
      put: (valid, bad, values) => wrap(valid, (part) => position.put(part, bad, values), values),
    }));
  if (schema.type === "array") return [...here, ...inside(schema.items ?? {}, 0, (_, fill) => [fill()])];
  const members = Object.entries(schema.properties ?? {}).flatMap(([key, member]) =>
    inside(member, key, (valid, fill, values) => ({
      ...(valid ?? validValue(schema, values)),
      [key]: fill(),
    })),
  );
  const each = schema.additionalProperties;
  if (typeof each !== "object" || schema.properties) return [...here, ...members];
  const key = {
    name: `${name}/KEY`,
    kind: "string",
    put: (_, bad, values) => ({ [bad]: validValue(each, values) }),
  };
  return [...here, key, ...inside(each, "*", (_, fill) => ({ findings: fill() }))];
}
