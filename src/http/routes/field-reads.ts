import { Field } from "../../kernel/fields/records.js";
import * as schemas from "../../kernel/schemas.js";
import { fieldSchema, listFields, readField, readState, stateSchema } from "../../views/fields.js";
import { historyEntrySchema, listHistory } from "../../views/history.js";
import { itemSchema, listItems } from "../../views/items.js";
import { pageSchema, stateAt } from "../../views/page.js";
import { alreadyHas, etagOf } from "../headers.js";
import { atQuery, orderQuery, pageQuery, queryBoolean } from "../query.js";
import { WORKFLOW, route } from "../route.js";

export const fieldReadRoutes = [
  route({
    method: "GET",
    url: `${WORKFLOW}/fields/*path`,
    operationId: "getField",
    tag: "Fields",
    summary: "Read a field",
    description: "The `ETag` is the version, in quotes.",
    params: { path: schemas.path },
    query: atQuery,
    headers: { "If-None-Match": "An ETag that you hold; the reply is 304 while it is current." },
    reply: fieldSchema,
    otherStatuses: { 304: "The version is the one in If-None-Match." },
    errors: ["unknown_field", "too_large"],
    async handle({ store, reader, params: { path }, query, request, reply }) {
      const field = await store.readPinned(
        reader,
        (reading) => readField(stateAt(reading, query.at), reading.access, path),
        {
          kind: Field,
          key: path,
        },
      );
      void reply.header("etag", etagOf(field.version));
      if (!alreadyHas(request.headers, field.version)) return field;
      void reply.code(304).send();
      return undefined;
    },
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/fields`,
    operationId: "listFields",
    tag: "Fields",
    summary: "List the fields that you may read, by path",
    query: {
      prefix: schemas.prefix.optional(),
      values: queryBoolean.optional().describe("False leaves the values out."),
      ...atQuery,
      ...pageQuery,
    },
    reply: pageSchema("FieldPage", fieldSchema),
    handle: ({ store, reader, query }) =>
      store.read(reader, (reading) => listFields(stateAt(reading, query.at), reading.access, query)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/state`,
    operationId: "getState",
    tag: "Fields",
    summary: "Read every field that you may, as one consistent snapshot",
    query: { prefix: schemas.prefix.optional(), ...atQuery },
    reply: stateSchema,
    errors: ["too_large"],
    handle: ({ store, reader, query }) =>
      store.read(reader, (reading) => readState(stateAt(reading, query.at), reading.access, query.prefix)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/history/*path`,
    operationId: "listHistory",
    tag: "Fields",
    summary: "List a field's versions",
    params: { path: schemas.path },
    query: { ...atQuery, ...orderQuery, ...pageQuery },
    reply: pageSchema("HistoryPage", historyEntrySchema),
    errors: ["unknown_field"],
    handle: ({ store, reader, params, query }) =>
      store.readPinned(reader, (reading) => listHistory(reading, params.path, query)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/items/*path`,
    operationId: "listItems",
    tag: "Fields",
    summary: "List the items of a list field, each with its author",
    params: { path: schemas.path },
    query: { ...atQuery, ...pageQuery },
    reply: pageSchema("ItemPage", itemSchema),
    errors: ["unknown_field", "reducer_mismatch"],
    handle: ({ store, reader, params: { path }, query }) =>
      store.readPinned(
        reader,
        (reading) => listItems(stateAt(reading, query.at), reading.access, path, query),
        { kind: Field, key: path },
      ),
  }),
];
