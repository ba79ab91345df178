import { z } from "zod";
import type { Expected } from "./json/yaml.js";
import { label } from "./workflow/spec-schema.js";

type Schema = z.core.$ZodType;

/** What a request's schema says about the unquoted words of its YAML. It says nothing about a field's value. */
export function expectedBy(schema: Schema): Expected | undefined {
  return expectedByAny([schema]);
}

function expectedByAny(schemas: Schema[]): Expected | undefined {
  if (schemas.length === 0) return undefined;
  const choices = schemas.flatMap(choicesOf);
  return {
    isBoolean: choices.every(isBoolean),
    isText: choices.includes(label),
    at: (key) => expectedByAny(choices.flatMap((choice) => partOf(choice, key) ?? [])),
  };
}

function isBoolean(schema: Schema): boolean {
  if (schema instanceof z.ZodLiteral) return [...schema.values].every((value) => typeof value === "boolean");
  return schema instanceof z.ZodBoolean;
}

function choicesOf(schema: Schema): Schema[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodLazy)
    return choicesOf(schema.unwrap());
  if (schema instanceof z.ZodPipe) return choicesOf(schema.out);
  return schema instanceof z.ZodUnion ? schema.options.flatMap(choicesOf) : [schema];
}

function partOf(schema: Schema, key: string | undefined): Schema | undefined {
  if (key === undefined) return schema instanceof z.ZodArray ? schema.element : undefined;
  if (schema instanceof z.ZodRecord) return schema.valueType;
  return schema instanceof z.ZodObject && Object.hasOwn(schema.shape, key)
    ? (schema.shape[key] as Schema)
    : undefined;
}
