import type { Schemas } from "../../client/index.js";
import { useLoad } from "../api/use-load.js";
import { param, seqParam } from "../app/route.js";
import { useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { counted, words } from "../ui/format.js";
import { SearchForm } from "../ui/forms.js";
import { Agent, Quote, Section } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Code, Value } from "../ui/value.js";

const DEFAULT_TOKENS = 2000;

export function ContextTab() {
  const { api, rights, head } = useRun();
  const request = {
    maxTokens: seqParam("maxTokens") ?? DEFAULT_TOKENS,
    task: param("forTask"),
    query: param("query"),
    ...(param("fit") === "passages" && ({ fit: "passages", structured: true } as const)),
  };
  // Each new view leaves a receipt on the server, so it is built on request, not on every commit.
  const view = useLoad(JSON.stringify(request), 0, () => api.context(request));
  return (
    <>
      <SearchForm onRepeat={view.reload}>
        <div class="row">
          <label class="row">
            Token budget{" "}
            <input type="number" name="maxTokens" min={1} required defaultValue={request.maxTokens} />
          </label>
          <label class="row">
            Task <input name="forTask" placeholder="optional" defaultValue={request.task} />
          </label>
          <label class="row">
            Query <input name="query" placeholder="optional" defaultValue={request.query} />
          </label>
          <select name="fit" aria-label="What does not fit">
            <option value="">Leave out what does not fit</option>
            <option value="passages" selected={request.fit === "passages"}>
              Keep passages of it
            </option>
          </select>
          <button class="primary">Build view</button>
        </div>
      </SearchForm>
      <Await loaded={view}>
        {({ text, tokens, seq, omitted, entries = [] }) => (
          <>
            <div class="row">
              <strong>
                {tokens.toLocaleString("en")} of {counted(request.maxTokens, "token")}
              </strong>
              <span class="row muted">
                is what <Agent name={rights.agent} /> would be shown at #{seq}.{" "}
                {seq < head && "The run has moved on since."}
              </span>
            </div>
            <div class="tall">
              <Code text={text} />
            </div>
            <Passages entries={entries.filter(({ partial }) => partial)} />
            {omitted.items.length > 0 && (
              <Section title="Left out for lack of room">
                <ul>
                  {omitted.items.map((item) => (
                    <li>
                      <Name item={item} />
                    </li>
                  ))}
                  {omitted.more && <li>and more</li>}
                </ul>
              </Section>
            )}
          </>
        )}
      </Await>
    </>
  );
}

function Name({ item }: { item: Schemas["Context"]["omitted"]["items"][number] }) {
  const { kind, path, id = "", part, version, itemsLeftOut } = item;
  const share = itemsLeftOut ? counted(itemsLeftOut, "item") : part && words(part);
  return (
    <span>
      {share && `${share} of `}
      {path ? (
        <PathLink path={path} version={version} />
      ) : (
        <>
          {kind} {kind === "task" ? <TaskLink id={id} /> : <code>{id}</code>}
        </>
      )}
    </span>
  );
}

function Passages({ entries }: { entries: readonly Schemas["ContextEntry"][] }) {
  if (entries.length === 0) return null;
  return (
    <Section title="Shown only as passages">
      {entries.map((entry) => (
        <article class="card padded stack tight">
          <div class="row muted">
            <Name item={entry} /> by <Agent name={entry.updatedBy} />
          </div>
          {isTexts(entry.value) ? (
            entry.value.map((text) => <Quote text={text} />)
          ) : (
            <Value of={entry.value} />
          )}
        </article>
      ))}
    </Section>
  );
}

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
