import type { RequestOptions } from "./routes.js";

/** Parts a helper's options into those for the server and those for the request itself. */
export function split<Options extends RequestOptions>(
  options: Options,
): [Omit<Options, keyof RequestOptions>, RequestOptions] {
  const { headers, signal, idempotencyKey, ...members } = options;
  return [members, { headers, signal, idempotencyKey }];
}
