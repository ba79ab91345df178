// What a write costs before Stateboard does anything: Fastify reads its JSON, and answers.
import { fastify } from "fastify";

await fastify()
  .put("/*", ({ body }) => ({ version: body.ifVersion + 1 }))
  .listen({ host: "127.0.0.1", port: Number(process.argv[2]) });
