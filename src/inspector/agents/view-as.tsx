import { useLoad } from "../api/use-load.js";
import { navigate, param, runLink } from "../app/route.js";
import { canActAs, useSession } from "../app/session.js";
import { useRun } from "../run/run.js";
import { Action } from "../ui/dialog.js";
import { TextField } from "../ui/forms.js";
import { Agent } from "../ui/labels.js";
import { Await } from "../ui/states.js";

/** The selection is dropped: asking for what the agent may not read would put a refusal on its record. */
function viewLink(workflow: string, agent: string | undefined): string {
  return runLink(workflow, { as: agent, tab: param("tab"), at: param("at") });
}

export function ViewAs() {
  const { identity } = useSession();
  const { workflow } = useRun();
  if (!identity.admin && identity.actAs.length === 0) return null;
  return (
    <Action
      label="View as"
      title="View this run as an agent"
      perform={({ agent = "" }) => {
        navigate(viewLink(workflow.id, agent.trim()));
        return `Viewing as ${agent}.`;
      }}
    >
      <p>Every view then shows exactly what that agent may read.</p>
      <KnownAgents />
      <TextField label="Agent" name="agent" required />
    </Action>
  );
}

/** The spec may name members by pattern only, so those who have committed lately are offered too. */
function KnownAgents() {
  const { api, identity } = useSession();
  const { id } = useRun().workflow;
  const known = useLoad(id, 0, async () => {
    const [table, recent] = await Promise.all([
      api.workflow(id).call("GET W/access"),
      api.workflow(id).call("GET W/audit", { query: { order: "desc" } }),
    ]);
    const seen = [...table.items.filter(({ member }) => member), ...recent.items].flatMap(
      ({ agent }) => agent ?? [],
    );
    return [...new Set(seen)]
      .filter((name) => !name.endsWith("*") && name !== "system" && name !== identity.agent)
      .sort();
  });
  return (
    <Await loaded={known}>
      {(names) => (
        <div class="row">
          {names
            .filter((name) => canActAs(identity, name))
            .map((name) => (
              <a class="button" href={viewLink(id, name)}>
                <Agent name={name} />
              </a>
            ))}
        </div>
      )}
    </Await>
  );
}

export function ViewingAsNotice() {
  const { identity } = useSession();
  const { workflow, rights } = useRun();
  if (param("as") === undefined) return null;
  return (
    <p class="notice open">
      <span class="grow">
        Viewing as <strong>{rights.agent}</strong>
        {rights.roles.length > 0 && ` (${rights.roles.join(", ")})`}. What you do here is recorded as done by{" "}
        {identity.agent} as {rights.agent}.
      </span>
      <a class="button" href={viewLink(workflow.id, undefined)}>
        Stop
      </a>
    </p>
  );
}
