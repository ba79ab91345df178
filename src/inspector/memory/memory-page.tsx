import { useState } from "preact/hooks";
import type { Schemas } from "../../client/index.js";
import { type Paged, useLoad, usePages } from "../api/use-load.js";
import { param } from "../app/route.js";
import { useSession } from "../app/session.js";
import { limits } from "../limits.js";
import { SearchForm } from "../ui/forms.js";
import { Empty, Listing } from "../ui/states.js";
import { MemoryCard } from "./memory-card.js";

export function MemoryPage() {
  const { identity } = useSession();
  const [scope, query] = [param("scope") ?? "project", param("query")];
  const [searches, setSearches] = useState(0);
  const includeSuperseded = param("show") === "all" || undefined;
  const filter = { scope, includeSuperseded };
  const key = JSON.stringify([filter, query]);
  return (
    <main class="page stack">
      <h1>Memory</h1>
      <p class="muted">
        What outlives a workflow. A scope is <code>project</code>, <code>agent:NAME</code> or{" "}
        <code>user:ID</code>.
      </p>
      <SearchForm key={key} onRepeat={() => setSearches(searches + 1)}>
        <div class="row">
          <input
            class="grow"
            type="search"
            name="query"
            aria-label="Search memories"
            placeholder="Ask a question, or leave it empty to list all"
            defaultValue={query}
          />
          <label class="row">
            Scope <input name="scope" list="scopes" placeholder="project" defaultValue={param("scope")} />
          </label>
          <datalist id="scopes">
            <option value="project" />
            <option value={`agent:${identity.agent}`} />
          </datalist>
          <select name="show" aria-label="Which memories">
            <option value="">Current</option>
            <option value="all" selected={includeSuperseded}>
              Superseded too
            </option>
          </select>
          <button class="primary">Search</button>
        </div>
      </SearchForm>
      {query ? (
        <Found key={key + String(searches)} filter={filter} query={query} />
      ) : (
        <All key={searches} filter={filter} />
      )}
    </main>
  );
}

type Filter = { scope: string; includeSuperseded: true | undefined };

function All({ filter }: { filter: Filter }) {
  const memories = usePages(useSession().api, "GET /v1/memories", filter, 0);
  return <Memories paged={memories} none={`No memories in ${filter.scope}`} />;
}

function Found({ filter, query }: { filter: Filter; query: string }) {
  const { api } = useSession();
  // A search has no cursor, so "more" asks for a longer list.
  const [limit, setLimit] = useState<number>(limits.pageItems);
  const hits = useLoad(query, limit, () => api.memories.search(query, { ...filter, limit }));
  const mayHaveMore = hits.data?.length === limit && limit < limits.memoryHits;
  const more = mayHaveMore ? () => setLimit(limit + limits.pageItems) : undefined;
  return <Memories paged={{ ...hits, more }} none={`No memory in ${filter.scope} matches`} />;
}

function Memories({ paged, none }: { paged: Paged<Schemas["Memory"]>; none: string }) {
  return (
    <Listing paged={paged} empty={<Empty title={none} />}>
      {(items) =>
        items.map((memory) => <MemoryCard key={memory.id} memory={memory} onChange={paged.reload} />)
      }
    </Listing>
  );
}
