import { _, type Ajv, type CodeKeywordDefinition } from "ajv";

const NAME = "__proto__";

/** Ajv skips `__proto__` under "properties"; here it is plain data, and is checked like any member. */
export function checkProtoProperty(ajv: Ajv): void {
  const properties = ajv.getKeyword("properties") as CodeKeywordDefinition;
  ajv.removeKeyword("properties").addKeyword({
    ...properties,
    before: "patternProperties",
    code(context) {
      properties.code(context);
      if (!Object.hasOwn(context.schema as object, NAME)) return;
      const { gen, data } = context;
      const valid = gen.var("valid", true);
      gen.if(_`Object.hasOwn(${data}, ${NAME})`, () => {
        context.subschema({ keyword: "properties", schemaProp: NAME, dataProp: NAME }, valid);
      });
      context.ok(valid);
    },
  });
}
