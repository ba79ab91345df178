import { InMemoryStore, type IndexConfig, type PutOperation } from "@langchain/langgraph-checkpoint";

/** LangGraph does not export its reader of field paths, so its own store is asked what it would embed. */
async function textsToEmbed(index: IndexConfig, put: PutOperation): Promise<string[]> {
  let found: string[] = [];
  const embedDocuments = (texts: string[]): Promise<number[][]> =>
    Promise.resolve((found = texts).map(() => [0]));
  const embeddings = Object.create(index.embeddings) as IndexConfig["embeddings"];
  embeddings.embedDocuments = embedDocuments;
  await new InMemoryStore({ index: { ...index, embeddings } }).batch([{ ...put, namespace: ["probe"] }]);
  return found;
}

/** Each put's vectors, as base64 of 32-bit floats, from one call of the model. */
export async function embed(index: IndexConfig, puts: readonly PutOperation[]): Promise<string[][]> {
  const texts = await Promise.all(puts.map((put) => textsToEmbed(index, put)));
  const all = texts.flat();
  const vectors = all.length > 0 ? await index.embeddings.embedDocuments(all) : [];
  const packed = vectors.map((vector) => Buffer.from(Float32Array.from(vector).buffer).toString("base64"));
  return texts.map(({ length }) => packed.splice(0, length));
}

/** The cosine similarity of the nearest vector; undefined for an item that has none. */
export function bestScore(query: readonly number[], vectors: readonly string[] = []): number | undefined {
  const scores = vectors.map((packed) => {
    const vector = new Float32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);
    if (vector.length !== query.length)
      throw new Error(
        `An item was embedded in ${vector.length} dimensions and the query in ${query.length}. Put it again.`,
      );
    const dot = query.reduce((sum, each, at) => sum + each * (vector[at] ?? 0), 0);
    return dot / (Math.hypot(...query) * Math.hypot(...vector)) || 0;
  });
  return scores.length > 0 ? Math.max(...scores) : undefined;
}
