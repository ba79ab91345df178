import type { ComponentChildren } from "preact";
import type { Schemas } from "../../client/index.js";
import { stringifyJson } from "../../kernel/json/stringify.js";
import { parseJson } from "../../kernel/json/parse.js";
import { words } from "../ui/format.js";
import { type FormValues, Options, TextField, typedJson } from "../ui/forms.js";
import { Value } from "../ui/value.js";
import { type Schema, choicesOf, hintOf, simplified } from "./answer-schema.js";

/** A schema may refer to itself. What lies deeper is typed as JSON. */
const DEEPEST_GROUP = 3;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** Form fields, and the value that they stand for: undefined if they were left empty. */
interface Input {
  readonly fields: ComponentChildren;
  readonly read: (values: FormValues) => unknown;
}

interface Place {
  readonly root: unknown;
  readonly name: string;
  readonly title: string;
  readonly required: boolean;
  readonly depth: number;
}

export function textOf(value: unknown): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "string" && value !== "" ? value : stringifyJson(value);
}

export function answerInput({ choices, schema }: Schemas["Question"]): Input {
  if (!choices && schema === undefined) return freeInput();
  const root = choices ? { enum: choices } : schema;
  return inputFor(root, { root, name: "answer", title: "Your answer", required: true, depth: 0 });
}

function freeInput(): Input {
  return {
    fields: (
      <>
        <TextField label="Your answer" name="answer" rows={3} required />
        <label class="row">
          <input type="checkbox" name="isJson" /> Send it as JSON, not as text
        </label>
      </>
    ),
    read: ({ answer = "", isJson }) => (isJson ? typedJson(answer, "Your answer") : answer),
  };
}

function inputFor(given: unknown, place: Place): Input {
  const schema = simplified(given, place.root);
  const { name, required, depth } = place;
  const title = schema.title ?? place.title;
  const shared = { name, label: required ? title : `${title} (optional)`, hint: hintOf(schema) };
  const choices = choicesOf(schema);
  if (choices) {
    const options = choices.map(({ label, value }, index) => ({
      value: String(index),
      label: label ?? textOf(value),
    }));
    return {
      fields: <Options {...shared} options={options} required={required} />,
      read: (values) => choices[Number(values[name])]?.value,
    };
  }
  const listed = schema.type === "array" && choicesOf(simplified(schema.items, place.root));
  if (listed) {
    const options = listed.map(({ label, value }, index) => ({
      value: String(index),
      label: label ?? textOf(value),
    }));
    const read = (values: FormValues) => {
      const picked = listed
        .filter((_choice, index) => `${name} ${index}` in values)
        .map(({ value }) => value);
      return picked.length > 0 || required ? picked : undefined;
    };
    return { fields: <Options {...shared} options={options} several />, read };
  }
  if (schema.properties && depth < DEEPEST_GROUP)
    return groupInput(schema, { ...place, title: shared.label });

  const typed = (parse: (text: string) => unknown) => (values: FormValues) =>
    values[name] ? parse(values[name]) : undefined;
  if (schema.type === "string")
    return { fields: <TextField {...shared} required={required} />, read: typed((text) => text) };
  if (schema.type === "number" || schema.type === "integer")
    return {
      fields: <TextField {...shared} required={required} />,
      read: typed((text) => typedNumber(text, title)),
    };
  return {
    fields: (
      <>
        <TextField {...shared} required={required} rows={4} hint={`JSON. ${shared.hint}`} />
        <details>
          <summary>What it must fit</summary>
          <Value of={given} />
        </details>
      </>
    ),
    read: typed((text) => typedJson(text, title)),
  };
}

function groupInput({ properties = {}, required = [], description }: Schema, place: Place): Input {
  const members = Object.entries(properties).map(([key, schema], index) => {
    const title = words(key)
      .trim()
      .replace(/^./u, (first) => first.toUpperCase());
    const own = { name: `${place.name}.${index}`, title, required: place.required && required.includes(key) };
    return { key, ...inputFor(schema, { ...place, ...own, depth: place.depth + 1 }) };
  });
  const fields = [description && <small>{description}</small>, ...members.map(({ fields }) => fields)];
  return {
    fields:
      place.depth === 0 ? (
        fields
      ) : (
        <fieldset class="stack group">
          <legend>{place.title}</legend>
          {fields}
        </fieldset>
      ),
    read(values) {
      const given = members
        .map(({ key, read }) => [key, read(values)] as const)
        .filter(([, value]) => value !== undefined);
      return given.length > 0 || place.required ? Object.fromEntries(given) : undefined;
    },
  };
}

/** It keeps its digits, which a number input would not. */
function typedNumber(text: string, title: string): unknown {
  if (!JSON_NUMBER.test(text.trim())) throw new Error(`${title} must be a number, such as 12 or 0.5.`);
  return parseJson(text);
}
