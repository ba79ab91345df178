import type { Schemas } from "../../client/index.js";
import { useLoad } from "../api/use-load.js";
import { param, seqParam } from "../app/route.js";
import { useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { counted, words } from "../ui/format.js";
import { SearchForm } from "../ui/forms.js";
import { Agent, Section } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Code } from "../ui/value.js";

const DEFAULT_TOKENS = 2000;

export function ContextTab() {
  const { api, rights, head } = useRun();
  const request = {
    maxTokens: seqParam("maxTokens") ?? DEFAULT_TOKENS,
    task: param("forTask"),
    query: param("query"),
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
          <button class="primary">Build view</button>
        </div>
      </SearchForm>
      <Await loaded={view}>
        {({ text, tokens, seq, omitted }) => (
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
            {omitted.items.length > 0 && (
              <Section title="Left out for lack of room">
                <ul>
                  {omitted.items.map((item) => (
                    <LeftOut item={item} />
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

function LeftOut({ item }: { item: Schemas["Context"]["omitted"]["items"][number] }) {
  const { kind, path, id = "", part, version, itemsLeftOut } = item;
  const share = itemsLeftOut ? counted(itemsLeftOut, "item") : part && `the ${words(part)}`;
  return (
    <li>
      {share && `${share} of `}
      {path ? (
        <PathLink path={path} version={version} />
      ) : (
        <>
          {kind} {kind === "task" ? <TaskLink id={id} /> : <code>{id}</code>}
        </>
      )}
    </li>
  );
}
