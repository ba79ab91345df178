import { stringifyJson } from "../../kernel/json/stringify.js";
import { isJsonObject } from "../../kernel/json/value.js";

/** The keywords that shape a form. The server has checked the schema, and checks the answer against all of it. */
export interface Schema {
  readonly type?: string | readonly string[] | undefined;
  readonly title?: string;
  readonly description?: string;
  readonly enum?: readonly unknown[];
  readonly const?: unknown;
  readonly anyOf?: readonly Schema[] | undefined;
  readonly oneOf?: readonly Schema[];
  readonly items?: unknown;
  readonly properties?: Readonly<Record<string, unknown>>;
  readonly required?: readonly string[];
  readonly minimum?: unknown;
  readonly maximum?: unknown;
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, unknown>>;
}

const asSchema = (value: unknown): Schema => (isJsonObject(value) ? value : {});

/** Without the "or null" and the reference to `$defs` that generators such as Pydantic write. */
export function simplified(given: unknown, root: unknown): Schema {
  let schema = asSchema(given);
  const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (only && others.length === 0) schema = { ...asSchema(only), ...schema, anyOf: undefined };
  const name = /^#\/\$defs\/(.+)$/.exec(schema.$ref ?? "")?.[1];
  if (name) schema = { ...asSchema(asSchema(root).$defs?.[name]), ...schema };
  const types = [schema.type].flat().filter((type) => type !== "null");
  return { ...schema, type: types.length === 1 ? types[0] : undefined };
}

export function choicesOf(schema: Schema): { value: unknown; label?: string | undefined }[] | undefined {
  const values = schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined);
  if (values) return values.map((value) => ({ value }));
  const branches = schema.oneOf ?? schema.anyOf ?? [schema];
  return branches.every((branch) => branch.const !== undefined)
    ? branches.map((branch) => ({ value: branch.const, label: branch.title }))
    : undefined;
}

export function hintOf({ description, type, minimum, maximum }: Schema): string {
  const parts = [
    description,
    type === "integer" && "A whole number.",
    minimum !== undefined && `At least ${stringifyJson(minimum)}.`,
    maximum !== undefined && `At most ${stringifyJson(maximum)}.`,
  ];
  return parts.filter(Boolean).join(" ");
}
