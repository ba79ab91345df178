import * as schemas from "../../kernel/schemas.js";
import {
  accessTableSchema,
  describeRights,
  describeRule,
  fieldRuleSchema,
  readAccessTable,
  rightsSchema,
} from "../../views/access-table.js";
import { pageQuery } from "../query.js";
import { WORKFLOW, route } from "../route.js";

export const accessRoutes = [
  route({
    method: "GET",
    url: `${WORKFLOW}/rights`,
    operationId: "getRights",
    tag: "Workflows",
    summary: "Read your roles in a workflow, and what they let you do",
    reply: rightsSchema,
    handle: ({ store, reader }) => store.readPinned(reader, ({ access }) => describeRights(access)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/access`,
    operationId: "getAccessTable",
    tag: "Workflows",
    summary: "List what each member may do at each field pattern",
    description: "By the spec's rules, with what they inherit. Grants and the rights of admins come on top.",
    query: pageQuery,
    reply: accessTableSchema,
    handle: ({ store, reader, query }) =>
      store.readPinned(reader, ({ access }) => readAccessTable(access, query)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/rules/*path`,
    operationId: "getFieldRule",
    tag: "Workflows",
    summary: "Read the rule in force at a path: who reads it, and who writes it",
    params: { path: schemas.path },
    reply: fieldRuleSchema,
    errors: ["unknown_field"],
    handle: ({ store, reader, params }) =>
      store.readPinned(reader, ({ access }) => describeRule(access.spec.fields.requireRule(params.path))),
  }),
];
