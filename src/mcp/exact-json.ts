import type { JsonCodec } from "../client/index.js";
import { parseJson } from "../kernel/json/parse.js";
import { stringifyJson } from "../kernel/json/stringify.js";

/** For a client that only passes values on: every number keeps the digits that it was written with. */
export const exactJson: JsonCodec = { parse: (text) => parseJson(text), stringify: stringifyJson };
