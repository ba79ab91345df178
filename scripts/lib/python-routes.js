// A Python method for each route, with the types of its keyword arguments and of its reply.
import { ReplyTypes, argumentType, pythonName, schemaName, typedDict } from "./python-types.js";

const WORKFLOW = "/v1/workflows/{id}";

/** Any other method is its operationId in snake case, without a leading `get` or `list`. */
const NAMES = {
  getWorkflow: "status",
  setWorkflowStatus: "set_status",
  purgeWorkflow: "purge",
  forkWorkflow: "fork",
  exportWorkflow: "export",
  putField: "put",
  writeField: "write",
  deleteField: "delete",
  claimTask: "claim",
  claimNextTask: "claim",
  answerQuestion: "answer",
  decideApproval: "decide",
  getArtifact: "get",
  listArtifacts: "list",
  listArtifactVersions: "versions",
  getArtifactLineage: "lineage",
  validateArtifact: "validate",
  getMemory: "get",
  listProjectTasks: "tasks",
  listMemories: "list",
  updateMemory: "update",
  createMemories: "remember_many",
  exportMemories: "export",
};

/** These do more than send JSON and return the reply. */
const WRITTEN_BY_HAND = [
  "createWorkflow",
  "importWorkflow",
  "getField",
  "patchField",
  "watchWorkflow",
  "putArtifact",
  "getArtifactContent",
  "createMemory",
  "searchMemories",
  "importMemories",
  "forgetMemory",
  "getMetrics",
  "callMcp",
];

/** Optional members that a method written by hand declares itself. */
const DECLARED = { createWorkflow: "id", searchMemories: "query" };

/** Members in which `with_numbers` sends a Decimal as a number. */
const AMOUNTS = ["amount", "cost", "limit"];

/** The path parameters that a method calls `id`. */
const IDS = ["task", "approval", "effect", "question", "message", "proposal", "receipt"];

/** The first whose path a route starts with. */
const GROUPS = [
  {
    path: `${WORKFLOW}/artifacts`,
    name: "AsyncArtifactRoutes",
    base: "AsyncSection",
    caller: "self._caller",
  },
  { path: WORKFLOW, name: "AsyncWorkflowRoutes", base: "AsyncCaller", caller: "self" },
  { path: "/v1/memories", name: "AsyncMemoryRoutes", base: "AsyncSection", caller: "self._caller" },
  { path: "/", name: "AsyncBoardRoutes", base: "AsyncCaller", caller: "self" },
];

export function pythonRoutes({ paths, components: { schemas } }) {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) =>
      describe(schemas, path, method.toUpperCase(), operation),
    ),
  );
  const replies = new ReplyTypes(schemas);
  const methods = routes.map((route) => ({ ...route, returns: replyOf(replies, route) }));
  return { replies: repliesModule(replies), options: argumentsModule(routes), routes: routesModule(methods) };
}

function describe(schemas, path, method, { operationId, summary, parameters = [], requestBody, responses }) {
  const given = requestBody?.content["application/json"]?.schema;
  const body = given && (schemas[schemaName(given)] ?? given);
  const inBody = Object.entries(body?.properties ?? {}).map(([name, schema]) => ({
    name,
    schema,
    required: body.required?.includes(name),
  }));
  const members = (body ? inBody : parameters.filter((each) => each.in === "query")).map((member) => ({
    ...member,
    type: argumentType(schemas, member.schema).replace("float", (type) =>
      AMOUNTS.includes(member.name) ? `${type} | Decimal` : type,
    ),
  }));
  const inPath = parameters.filter(
    (each) => each.in === "path" && !(each.name === "id" && path.startsWith(WORKFLOW)),
  );
  const options = members
    .filter(({ name, required }) => !required && name !== DECLARED[operationId])
    // A member that repeats a path parameter would be a second argument of that name.
    .filter(({ name }) => !inPath.some((each) => each.name === name))
    .map(({ name, type }) => [pythonName(name), type === "Any" ? type : `${type} | None`]);
  if (parameters.some(({ name }) => name === "Idempotency-Key"))
    options.push(["idempotency_key", "str | None"]);
  return {
    operationId,
    summary,
    responses,
    options,
    optionsName: operationId[0].toUpperCase() + operationId.slice(1),
    route: `${method} ${path.replace(WORKFLOW, "W")}`,
    group: GROUPS.find((group) => path.startsWith(group.path)),
    hasBody: Boolean(body),
    params: inPath.map(({ name, schema }) => ({
      name,
      argument: IDS.includes(name) ? "id" : pythonName(name),
      type: argumentType(schemas, schema),
    })),
    required: members
      .filter(({ required }) => required)
      // Every write's schema starts with `reason`, which reads best at the end of a call.
      .sort((one, other) => (one.name === "reason") - (other.name === "reason"))
      .map((each) => ({ ...each, argument: pythonName(each.name) })),
  };
}

/** The annotation, and the caller's method that gives such a reply. */
function replyOf(replies, { responses, hasBody }) {
  const named = (schema) => replies.annotate(schema).replace(/\b(?!Any\b)[A-Z]\w+/g, "replies.$&");
  const schema = (responses[200] ?? responses[201] ?? responses[202]).content["application/json"]?.schema;
  if (!schema) return { type: "AsyncIterator[bytes]", send: "_download" };
  if (schemaName(schema)?.endsWith("Page")) {
    const item = named(replies.schemas[schemaName(schema)].properties.items.items);
    return { type: `AsyncListing[${item}]`, send: "_pages" };
  }
  const type = named(schema) + (responses[204] ? " | None" : "");
  return { type, send: hasBody ? "_write" : "_query", isAwaited: true };
}

function method({ operationId, summary, route, group, params, required, options, optionsName, returns }) {
  const name = NAMES[operationId] ?? pythonName(operationId).replace(/^(get|list)_/, "");
  const signature = ["self", ...[...params, ...required].map(({ argument, type }) => `${argument}: ${type}`)];
  if (options.length > 0) signature.push(`**options: Unpack[arguments.${optionsName}]`);
  const dict = (members) => `{${members.map((each) => `"${each.name}": ${each.argument}`).join(", ")}}`;
  const sent = [`"${route}"`, options.length > 0 ? "options" : "{}"];
  if (params.length > 0) sent.push(`params=${dict(params)}`);
  if (required.length > 0) sent.push(`exact=${dict(required)}`);
  return `
    ${returns.isAwaited ? "async " : ""}def ${name}(${signature.join(", ")}) -> ${returns.type}:
        ""${JSON.stringify(`${summary}.`)}""
        return ${returns.isAwaited ? "await " : ""}${group.caller}.${returns.send}(${sent.join(", ")})
`;
}

function routesModule(routes) {
  const classes = GROUPS.map((group) => {
    const own = routes.filter(
      (route) => route.group === group && !WRITTEN_BY_HAND.includes(route.operationId),
    );
    return `class ${group.name}(${group.base}):${own.map(method).join("")}`;
  });
  return `# mypy: disable-error-code="no-any-return"
from collections.abc import AsyncIterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

from typing_extensions import Unpack

from .. import arguments, replies
from .caller import AsyncCaller, AsyncListing, AsyncSection


${classes.join("\n\n")}`;
}

function argumentsModule(routes) {
  const common = routes.find(({ operationId }) => operationId === "commit").options;
  const isIn = (options) => (option) => options.some((other) => String(other) === String(option));
  const classes = routes
    .filter(({ options }) => options.length > 0)
    .map(({ optionsName, options }) => {
      if (optionsName === "Commit" || !common.every(isIn(options)))
        return typedDict(optionsName, "TypedDict, total=False", options);
      const own = options.filter((option) => !isIn(common)(option));
      return typedDict(optionsName, "Commit, total=False", own);
    });
  const isBase = (text) => text.startsWith("class Commit(");
  return `"""The keyword arguments of each route's method, under the route's operationId. None leaves one out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from typing_extensions import TypedDict

from ._values import Null


${[...classes.filter(isBase), ...classes.filter((text) => !isBase(text))].join("\n\n")}`;
}

function repliesModule(replies) {
  const ofModel = replies.members("Field").map(([key, type]) => [key, key === "value" ? "_Value" : type]);
  const classes = [
    ...replies.definitions,
    typedDict("FieldOf", "TypedDict, Generic[_Value]", ofModel),
    typedDict("FieldUpdated", "FieldWritten, Generic[_Value]", [["value", "_Value"]]),
  ];
  return `"""The shapes of replies, which are plain dicts with the API's own member names."""

from typing import Any, Generic, Literal

from typing_extensions import NotRequired, TypedDict, TypeVar

_Value = TypeVar("_Value", default=Any)


${classes.join("\n\n")}`;
}
