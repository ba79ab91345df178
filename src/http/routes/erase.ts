import { z } from "zod";
import { annotationShape } from "../../kernel/commit/request.js";
import { erase } from "../../kernel/history/erase.js";
import * as schemas from "../../kernel/schemas.js";
import { commitAndErase, type ErasedField } from "../../services/erasure.js";
import { WORKFLOW, route } from "../route.js";

export const eraseRoute = route({
  method: "POST",
  url: `${WORKFLOW}/erase`,
  operationId: "eraseField",
  summary: "Forget every value that a field has held",
  description:
    "For admins. It reaches history, proposals, approvals, effects, stored replies, memories and forks; the audit still verifies.",
  body: z
    .strictObject({ ...erase.input, ...annotationShape })
    .meta({ id: "EraseFieldRequest", examples: [{ path: "shared/customer", reason: "Deletion request" }] }),
  reply: z
    .object({
      ...erase.result.shape,
      seq: schemas.seq,
      forks: z.array(z.string()).describe("The forks in which it is erased too."),
      surviving: z.array(z.string()).describe("The forks that keep a copy."),
    })
    .meta({
      id: "EraseFieldReply",
      examples: [{ path: "shared/customer", seq: 14, forks: ["wf-002"], surviving: [] }],
    }),
  async handle(call) {
    const { path, keepForks, ...annotations } = call.body;
    const ops = [{ op: erase.name, path, keepForks }];
    const { seq, results } = await commitAndErase(call, { ...annotations, ops });
    const { forks, surviving, moved } = results[0] as ErasedField;
    return { path, seq, forks, surviving, moved };
  },
});
