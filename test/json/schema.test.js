import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { compileSchema, parseJson } from "../../src/kernel/json/index.js";
import { refusal, SEEDED } from "./support.js";

it.each([
  ["true", "1", true],
  ["false", "1", false],
  ['{"type":"integer"}', "9007199254740993", true],
  ['{"type":"integer"}', "1.0", true],
  ['{"type":"integer"}', "1e999", true],
  ['{"type":"integer"}', "1.00000000000000000001", false],
  ['{"type":"integer"}', "1e-999", false],
  ['{"type":"object"}', "1.0", false],
  ['{"multipleOf":0.01}', "19.99", true],
  ['{"multipleOf":0.01}', "19.991", false],
  ['{"maximum":0}', "1e-999", false],
  ['{"items":{"maximum":9007199254740992}}', "[9007199254740993]", false],
  ['{"items":{"$ref":"#/$defs/id"},"$defs":{"id":{"const":9007199254740993}}}', "[9007199254740993]", true],
  ['{"enum":[{"id":9007199254740993}]}', '{"id":9007199254740992}', false],
  ['{"uniqueItems":true}', "[9007199254740993,9007199254740992]", true],
  ['{"uniqueItems":true}', '[{"a":1,"b":2},{"b":2,"a":1.0}]', false],
  ['{"minLength":2.0}', '"a"', false],
  ['{"propertyNames":{"enum":["a"]}}', '{"a":1.0}', true],
  ['{"required":["constructor"]}', "{}", false],
  ['{"properties":{"__proto__":{"maximum":1}}}', '{"__proto__":2.0}', false],
  ['{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"type":"string"}]}', "[1]", false],
  ['{"anyOf":[{"format":"date-time","type":"string"},{"type":"null"}],"x-note":1}', "null", true],
])("%s on %s is %s", (schema, value, valid) => {
  expect(compileSchema(parseJson(schema))(parseJson(value)) === undefined).toBe(valid);
});

it.each(["draft-2020-12", "draft-7"])(
  "checks zod's %s output, naming the place and not the value",
  (target) => {
    const person = z.object({ email: z.email(), age: z.int().min(0).nullable() });
    const check = compileSchema(z.toJSONSchema(z.array(person), { target }));
    expect(check([{ email: "a@example.com", age: null }])).toBeUndefined();
    expect(check([{ email: "secret", age: 1 }])).toMatch(/^\/0\/email must match pattern(?!.*secret)/);
    expect(check([{ email: "a@example.com", age: -1 }])).toContain("/0/age must be at least 0");
    expect(check([{ email: "a@example.com", age: 1, extra: 1 }])).toBe('/0 must not have the member "extra"');
  },
);

it.each([
  [{ type: "text" }, /\/type must be one of .*string/],
  [{ required: "a" }, /\/required must be array/],
  [{ pattern: "(" }, /not a regular expression/],
  [{ $ref: "https://example.invalid/schema" }, /never fetched/],
  [{ $ref: "#" }, /loop/],
  [{ $async: true }, /\$async/],
  ["string", /must be an object/],
])("refuses the schema %j", (schema, expected) => {
  const message = refusal(() => compileSchema(schema));
  expect(message).toMatch(/^schema/);
  expect(message).toMatch(expected);
});

it("keeps two schemas with one $id apart", () => {
  const [text, number] = ["string", "number"].map((type) => compileSchema({ $id: "urn:test:same", type }));
  expect([text("a"), number("a")]).toEqual([undefined, "the value must be number"]);
  expect(refusal(() => compileSchema({ $ref: "urn:test:same" }))).toMatch(/points to nothing/);
});

it("matches patterns as JavaScript does", () => {
  const atom = fc.constantFrom(
    "a",
    ".",
    "\\s",
    "\\S",
    "\\w",
    "\\d",
    "[^\\s]",
    "[\\S.]",
    "[^]",
    "\\.",
    "\\p{L}",
    "(a|é)",
    "\\u00e9",
  );
  const term = fc.tuple(atom, fc.constantFrom("", "*", "+", "?")).map((parts) => parts.join(""));
  const text = fc.string({ unit: fc.constantFrom(..."a1.é \n\r\v\u00a0\u2028\ufeff😀"), maxLength: 3 });
  fc.assert(
    fc.property(
      fc.array(term, { minLength: 1, maxLength: 3 }),
      fc.array(text, { minLength: 10 }),
      (terms, texts) => {
        const pattern = `^${terms.join("")}$`;
        const check = compileSchema({ pattern });
        return texts.every(
          (sample) => (check(sample) === undefined) === new RegExp(pattern, "u").test(sample),
        );
      },
    ),
    { ...SEEDED, numRuns: 50 },
  );
});

it("answers where a backtracking matcher would never finish", () => {
  expect(compileSchema({ pattern: "^(a+)+$" })(`${"a".repeat(1000)}!`)).toMatch(/must match pattern/);
});

it("stops a runaway look-ahead, and works afterwards", () => {
  const check = compileSchema({ pattern: "^(?=(a+)+$)" });
  expect(refusal(() => check(`${"a".repeat(100)}!`))).toMatch(/^schema: .*longer than the limit/);
  expect(check("aa")).toBeUndefined();
});

it("stops references that double at each level", () => {
  const $defs = { d60: {} };
  for (let level = 0; level < 60; level += 1)
    $defs[`d${level}`] = { allOf: Array(2).fill({ $ref: `#/$defs/d${level + 1}` }) };
  expect(refusal(() => compileSchema({ $defs, $ref: "#/$defs/d0" }))).toMatch(
    /^schema: .*longer than the limit/,
  );
});

it("finds one repeat among many items", () => {
  const items = Array.from({ length: 20_000 }, (_, id) => ({ id }));
  expect(compileSchema({ uniqueItems: true })([...items, { id: 7 }])).toMatch(/items 7 and 20000/);
});
