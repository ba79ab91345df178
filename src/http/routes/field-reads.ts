import { Field } from "../../kernel/fields/records.js";
import * as schemas from "../../kernel/schemas.js";
import { fieldSchema, listFields, readField, readState, stateSchema } from "../../views/fields.js";
import { historyEntrySchema, listHistory } from "../../views/history.js";
import { itemSchema, listItems } from "../../views/items.js";
import { pageSchema } from "../../views/page.js";
import { etagOf } from "../conditions.js";
import { atQuery, orderQuery, pageQuery, queryBoolean, searchQuery } from "../query.js";
import { CONDITIONAL_READ, WORKFLOW, route, readRoute } from "../route.js";

export const fieldReadRoutes = [
  route({
    method: "GET",
    url: `${WORKFLOW}/fields/*path`,
    operationId: "getField",
    summary: "Read a field",
    description: "The `ETag` is the version, in quotes.",
    params: { path: schemas.path },
    query: atQuery,
    ...CONDITIONAL_READ,
    reply: fieldSchema,
    errors: ["unknown_field"],
    async handle({ store, reader, params: { path }, query, reply }) {
      const wanted = { kind: Field, key: path };
      const field = await store.readPinned(reader, (reading) => readField(reading, path, query.at), wanted);
      void reply.header("etag", etagOf(field.version));
      return field;
    },
  }),
  readRoute({
    url: `${WORKFLOW}/fields`,
    operationId: "listFields",
    summary: "List the fields that you may read, by path",
    query: {
      prefix: schemas.prefix.optional(),
      ...searchQuery("the path"),
      values: queryBoolean.optional().describe("False leaves the values out."),
      ...atQuery,
      ...pageQuery,
    },
    reply: pageSchema("FieldPage", fieldSchema),
    read: listFields,
  }),
  readRoute({
    url: `${WORKFLOW}/state`,
    operationId: "getState",
    summary: "Read every field that you may, as one consistent snapshot",
    query: { prefix: schemas.prefix.optional(), ...atQuery },
    reply: stateSchema,
    read: readState,
  }),
  readRoute({
    url: `${WORKFLOW}/history/*path`,
    operationId: "listHistory",
    summary: "List a field's versions",
    params: { path: schemas.path },
    query: { ...atQuery, ...orderQuery, ...pageQuery },
    reply: pageSchema("HistoryPage", historyEntrySchema),
    errors: ["unknown_field"],
    readPinned: listHistory,
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/items/*path`,
    operationId: "listItems",
    summary: "List the items of a list field, each with its author",
    params: { path: schemas.path },
    query: { ...atQuery, ...orderQuery, ...pageQuery },
    reply: pageSchema("ItemPage", itemSchema),
    errors: ["unknown_field", "reducer_mismatch"],
    handle: ({ store, reader, params: { path }, query }) =>
      store.readPinned(reader, (reading) => listItems(reading, path, query), { kind: Field, key: path }),
  }),
];
