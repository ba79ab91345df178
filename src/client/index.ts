export type { Artifacts } from "./artifacts.js";
export type { Cost } from "./cost.js";
export { EffectFailed, type EffectOptions } from "./effect.js";
export { type ErrorCode, type Problem, StateboardError, isStateboardError } from "./errors.js";
export { type JsonCodec, bigintJson } from "./json.js";
export type { Listing } from "./listing.js";
export type { Memories } from "./memories.js";
export type { QuestionRequest } from "./question.js";
export type {
  BodyOf,
  ItemOf,
  QueryOf,
  RawBody,
  ReplyOf,
  RequestOptions,
  RequestParts,
  Route,
  Schemas,
  WorkflowRoute,
} from "./routes.js";
export type { ClientOptions } from "./settings.js";
export { Stateboard } from "./stateboard.js";
export type { WatchOptions } from "./watch.js";
export type { WebhookEvent, Webhooks } from "./webhooks.js";
export type {
  CommitOptions,
  Field,
  Job,
  Operation,
  TaskHandler,
  UpdateOptions,
  WorkOptions,
  Workflow,
  WriteOptions,
} from "./workflow.js";
