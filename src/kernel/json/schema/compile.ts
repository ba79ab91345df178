import { Ajv2020 } from "ajv/dist/2020.js";
import { JsonError } from "../error.js";
import { stringifyJson } from "../stringify.js";
import type { Json } from "../value.js";

export function compileSchema(schema: Json): (value: Json) => string | undefined {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  try {
    const validate = ajv.compile(JSON.parse(stringifyJson(schema)) as object);
    return (value) =>
      validate(JSON.parse(stringifyJson(value))) ? undefined : ajv.errorsText(validate.errors);
  } catch (error) {
    throw new JsonError("schema", String(error));
  }
}
