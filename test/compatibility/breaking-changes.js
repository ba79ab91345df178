const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];

/** What would break a program that was written against the OpenAPI document `before`, one line each. */
export function breakingChanges(before, after) {
  const open = new Set();

  function alternatives(document, schema) {
    if (schema.$ref) return alternatives(document, document.components.schemas[schema.$ref.split("/").pop()]);
    return (schema.oneOf ?? schema.anyOf)?.flatMap((one) => alternatives(document, one)) ?? [schema];
  }

  /** Each of the old alternatives needs a new one that keeps its promises. */
  function compare(old, now, where, isInput) {
    if (!now) return [`${where} is gone`];
    // A schema may contain itself.
    if (open.has(old)) return [];
    open.add(old);
    const candidates = alternatives(after, now);
    const found = alternatives(before, old).flatMap((one) => {
      const alike = candidates.filter((other) => other.properties?.op?.const === one.properties?.op?.const);
      const attempts = alike.map((other) => compareOne(one, other, where, isInput));
      return (
        attempts.sort((a, b) => a.length - b.length)[0] ?? [`${where} lost ${one.properties?.op?.const}`]
      );
    });
    open.delete(old);
    return found;
  }

  function compareOne(old, now, where, isInput) {
    const found = [];
    const [oldTypes, types] = [old, now].map(({ type }) => [type ?? []].flat());
    const [narrow, wide] = isInput ? [oldTypes, types] : [types, oldTypes];
    const fits = (type) => wide.includes(type) || (type === "integer" && wide.includes("number"));
    if (wide.length > 0 && !(narrow.length > 0 && narrow.every(fits)))
      found.push(`${where} changed its type`);
    const [oldValues, values] = [old, now].map((schema) =>
      "const" in schema ? [schema.const] : schema.enum,
    );
    if (values && !oldValues && isInput) found.push(`${where} takes fewer values`);
    for (const value of oldValues ?? [])
      if (values?.includes(value) === false) found.push(`${where} lost ${value}`);
    const [must, may] = isInput ? [now, old] : [old, now];
    for (const name of must.required ?? [])
      if (!may.required?.includes(name))
        found.push(`${where}.${name} is ${isInput ? "newly" : "no longer"} required`);
    const tighter = [
      ...UPPER_BOUNDS.filter((bound) => now[bound] < (old[bound] ?? Infinity)),
      ...LOWER_BOUNDS.filter((bound) => now[bound] > (old[bound] ?? -Infinity)),
    ];
    if (isInput) found.push(...tighter.map((bound) => `${where} has a tighter ${bound}`));
    for (const [name, member] of Object.entries(old.properties ?? {}))
      found.push(...compare(member, now.properties?.[name], `${where}.${name}`, isInput));
    for (const part of ["items", "additionalProperties"])
      if (typeof old[part] === "object") found.push(...compare(old[part], now[part], `${where}[]`, isInput));
    return found;
  }

  const compareContent = (old, now, where, isInput) =>
    Object.entries(old?.content ?? {}).flatMap(([type, { schema }]) =>
      compare(schema, now?.content?.[type]?.schema, where, isInput),
    );

  const parametersOf = ({ parameters = [] }) => ({
    properties: Object.fromEntries(
      parameters.map(({ name, in: place, schema }) => [`${place}.${name}`, schema]),
    ),
    required: parameters.filter(({ required }) => required).map(({ name, in: place }) => `${place}.${name}`),
  });

  function compareOperation(old, now) {
    const id = old.operationId;
    if (now?.operationId !== id) return [`${id} is gone`];
    return [
      ...compareOne(parametersOf(old), parametersOf(now), id, true),
      ...(now.requestBody?.required && !old.requestBody?.required ? [`${id}.body is newly required`] : []),
      ...compareContent(old.requestBody, now.requestBody, `${id}.body`, true),
      ...Object.entries(old.responses).flatMap(([status, reply]) =>
        compareContent(reply, now.responses[status], `${id}.${status}`, false),
      ),
    ];
  }

  return Object.entries(before.paths).flatMap(([url, methods]) =>
    Object.entries(methods).flatMap(([method, old]) => compareOperation(old, after.paths[url]?.[method])),
  );
}
