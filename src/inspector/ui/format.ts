import { stringifyJson } from "../../kernel/json/stringify.js";
import { isJsonObject } from "../../kernel/json/value.js";

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;
const ONE_LINE_CHARACTERS = 48;

function unitOf(seconds: number): readonly [unit: string, size: number] {
  return UNITS.find(([, size]) => seconds >= size) ?? ["s", 1];
}

export function duration(seconds: number): string {
  const [unit, size] = unitOf(seconds);
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** Finer than `duration`, for comparing one with another. */
export function runTime(seconds: number): string {
  const [unit, size] = unitOf(seconds);
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

export function exactTime(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** How many items a list has, or how many of them are loaded. */
export function countOf(
  { data, more }: { data?: readonly unknown[] | undefined; more: unknown },
  noun: string,
): string {
  return data?.length ? `${more ? "The first " : ""}${counted(data.length, noun)}` : "";
}

/** An amount that a JS number cannot hold keeps its own digits. */
export function amount(value: unknown): string {
  return typeof value === "number"
    ? value.toLocaleString("en", { maximumFractionDigits: 20 })
    : String(value);
}

export function byteSize(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** `staleTasks` and `version_conflict` as plain words. */
export function words(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replaceAll("_", " ");
}

export function selectorWords(selectors: readonly string[]): string {
  const named = selectors.map((selector) =>
    selector === "*"
      ? "any member"
      : selector.replace(/^holder:/, "the holder of ").replace(/^role:/, "the role "),
  );
  return named.join(", ") || "admins only";
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function oneLineJson(value: unknown): string {
  return shortened(stringifyJson(value), 200);
}

/** Like `JSON.stringify(value, null, 2)`, but numbers keep their digits and short lists stay on one line. */
export function indentedJson(value: unknown, indent = ""): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: string[], close: string): string =>
    lines.length === 0 ? open + close : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => indentedJson(item, inner));
    const line = items.join(", ");
    return line.length <= ONE_LINE_CHARACTERS && !line.includes("\n") ? `[${line}]` : block("[", items, "]");
  }
  if (!isJsonObject(value)) return stringifyJson(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${JSON.stringify(key)}: ${indentedJson(member, inner)}`,
  );
  return block("{", members, "}");
}
