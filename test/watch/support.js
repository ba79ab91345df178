import { once } from "node:events";
import { get } from "node:http";

/** Opens an event stream. `until(test)` waits for a condition on it, or for its end. Nothing is read while `paused`. */
export async function watch(caller, query = "", { headers, paused = false } = {}) {
  const request = get(`${caller.base}/watch${query}`, {
    agent: false,
    headers: { ...caller.headers, ...headers },
  });
  request.on("error", () => undefined);
  const [response] = await once(request, "response");
  const waiters = new Set();
  const changed = () => waiters.forEach((check) => check());
  let unfinished = "";
  const stream = {
    status: response.statusCode,
    entries: [],
    comments: [],
    lastId: undefined,
    ended: false,
    close: () => request.destroy(),
    read: () => response.setEncoding("utf8").on("data", receive),
    until: (test) =>
      new Promise((resolve) => {
        waiters.add(() => (stream.ended || test()) && resolve(stream));
        changed();
      }),
    reach: (seq) => stream.until(() => Number(stream.lastId) >= seq),
    end: () => stream.until(() => false),
  };
  function receive(text) {
    const blocks = (unfinished + text).split("\n\n");
    unfinished = blocks.pop();
    for (const line of blocks.flatMap((block) => block.split("\n"))) {
      if (line.startsWith("id: ")) stream.lastId = line.slice(4);
      else if (line.startsWith("data: ")) stream.entries.push(JSON.parse(line.slice(6)));
      else stream.comments.push(line);
    }
    changed();
  }
  response.on("error", () => undefined);
  response.on("close", () => {
    stream.ended = true;
    changed();
  });
  if (!paused) stream.read();
  return stream;
}

export const seqs = (entries) => entries.map(({ seq }) => seq);
export const write = async (caller, path, value = 1) =>
  (await caller.ok.put(`/fields/${path}`, { value })).seq;
