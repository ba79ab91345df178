import pg from "pg";

// Both drivers encode and decode with this module, so they cannot disagree about a value.

export type WireValue = string | Buffer | null;
type Parser = (text: string) => unknown;

const INT8 = 20;
const INT8_ARRAY = 1016;

const { prepareValue } = (pg as unknown as { utils: { prepareValue: (v: unknown) => WireValue } }).utils;
const defaultParser = pg.types.getTypeParser as (oid: number) => Parser;

export function encodeParams(params: readonly unknown[] = []): WireValue[] {
  return params.map((param) => prepareValue(param));
}

export function parserFor(oid: number): Parser {
  if (oid === INT8) return Number;
  if (oid === INT8_ARRAY) return (text) => toNumbers(defaultParser(INT8_ARRAY)(text));
  return defaultParser(oid);
}

function toNumbers(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toNumbers);
  return value === null ? null : Number(value);
}
