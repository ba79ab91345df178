import { useState } from "preact/hooks";
import { type Schemas, isStateboardError } from "../../client/index.js";
import { runLink } from "../app/route.js";
import { useSession } from "../app/session.js";
import { Action } from "../ui/dialog.js";
import { type FormValues, TextField } from "../ui/forms.js";
import { Agent, Badge, Quote, Time } from "../ui/labels.js";
import { Value } from "../ui/value.js";

export function MemoryCard({
  memory: listed,
  onChange,
}: {
  memory: Schemas["Memory"];
  onChange: () => void;
}) {
  const { api } = useSession();
  const [reread, setReread] = useState(listed);
  const memory = reread.version > listed.version ? reread : listed;
  const { id, key, text, data, tags, version: ifVersion, source, updatedBy, updatedAt, expiresAt } = memory;
  const params = { memoryId: id };
  const correct = ({ text = "" }: FormValues) =>
    api.call("PUT /v1/memories/{memoryId}", { params, body: { text, ifVersion } });
  const forget = () => api.call("DELETE /v1/memories/{memoryId}", { params, query: { ifVersion } });
  // After a refusal the list is not read again, since the dialog would vanish with a card that left it.
  async function done(request: Promise<unknown>, message: string): Promise<string> {
    await request.catch(async (error: unknown) => {
      if (isStateboardError(error, "version_conflict"))
        setReread(await api.call("GET /v1/memories/{memoryId}", { params }));
      if (!isStateboardError(error, "not_found")) throw error;
      throw new Error("This memory is already gone, or no longer yours to change.");
    });
    onChange();
    return message;
  }
  return (
    <article class="card padded stack tight">
      <p class="prose">{text}</p>
      {data !== undefined && <Value of={data} />}
      <div class="row muted">
        {key && <code>{key}</code>}{" "}
        {tags.map((tag) => (
          <Badge>{tag}</Badge>
        ))}
        <Agent name={updatedBy} /> <Time at={updatedAt} />
        {expiresAt && (
          <span>
            expires <Time at={expiresAt} />
          </span>
        )}
        {source && (
          <a href={runLink(source.workflow, { commit: source.version })}>
            from {source.workflow}: {source.path}
          </a>
        )}
        <span class="push" />
        <Action
          label="Correct"
          title="Correct this memory"
          version={ifVersion}
          perform={(values) => done(correct(values), "Corrected.")}
        >
          {memory !== listed && <Quote text={text} />}
          <TextField
            label="Text"
            name="text"
            rows={6}
            defaultValue={text}
            required
            hint="The earlier text is not kept, and an embedding is dropped."
          />
        </Action>
        <Action
          label="Forget"
          title="Forget this memory for good"
          danger
          version={ifVersion}
          perform={() => done(forget(), "Forgotten.")}
        >
          <Quote text={text} />
        </Action>
      </div>
    </article>
  );
}
