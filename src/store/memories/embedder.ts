import { z } from "zod";
import { embeddingLimits } from "../../kernel/limits.js";
import { embedding } from "../../kernel/workflow/memory-embedding.js";

export interface EmbeddingsEndpoint {
  /** An OpenAI-compatible base URL, such as `https://api.openai.com/v1`. */
  readonly url: string;
  readonly model: string;
  readonly key?: string | undefined;
}

const replySchema = z.object({ data: z.array(z.object({ embedding, index: z.int().optional() })) });

/** Its message is shown to callers, so it holds nothing that the endpoint said: that could quote a text or the key. */
export class EmbeddingFailure extends Error {
  constructor(
    problem: string,
    readonly status?: number | "timeout",
  ) {
    super(`The embeddings endpoint ${problem}.`);
  }
}

export class Embedder {
  readonly model: string;
  private readonly url: URL;
  private readonly requests = new Set<AbortController>();
  private closed = false;

  constructor(private readonly endpoint: EmbeddingsEndpoint) {
    this.model = endpoint.model;
    this.url = new URL(endpoint.url);
    this.url.pathname = this.url.pathname.replace(/\/*(embeddings\/*)?$/, "/embeddings");
  }

  /** One embedding for each text, or an `EmbeddingFailure`. */
  async embed(texts: readonly string[], seconds: number): Promise<number[][]> {
    const input = texts.map((text) => text.slice(0, embeddingLimits.textCharacters).toWellFormed());
    const data = replySchema.safeParse(await this.post(input, seconds)).data?.data;
    if (data?.length !== texts.length) throw new EmbeddingFailure("did not give one embedding for each text");
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map((item) => item.embedding);
  }

  /** So that a slow endpoint does not hold up a shutdown. */
  close(): void {
    this.closed = true;
    for (const request of this.requests) request.abort();
  }

  private async post(input: readonly string[], seconds: number): Promise<unknown> {
    const { model, key } = this.endpoint;
    const request = new AbortController();
    if (this.closed) request.abort();
    this.requests.add(request);
    const timer = setTimeout(() => {
      request.abort(new EmbeddingFailure(`gave no answer within ${seconds} seconds`, "timeout"));
    }, seconds * 1000);
    try {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input }),
        // Texts go to the address in the setting, and to no other.
        redirect: "manual",
        signal: request.signal,
      });
      if (response.ok) return await response.json();
      await response.body?.cancel();
      throw new EmbeddingFailure(`answered with status ${response.status}`, response.status);
    } catch (error) {
      if (error instanceof EmbeddingFailure) throw error;
      throw new EmbeddingFailure(error instanceof SyntaxError ? "gave no JSON" : "could not be reached");
    } finally {
      clearTimeout(timer);
      this.requests.delete(request);
    }
  }
}
