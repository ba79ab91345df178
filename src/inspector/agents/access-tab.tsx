import type { Schemas } from "../../client/index.js";
import { useGet } from "../api/use-load.js";
import { link, param } from "../app/route.js";
import { useRun } from "../run/run.js";
import { Agent, Badge, Section, Time, type Tone } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Table } from "../ui/table.js";

const AGENTS_PER_PAGE = 50;
const RIGHTS: readonly ["read" | "write" | "propose", Tone][] = [
  ["read", "busy"],
  ["write", "good"],
  ["propose", "open"],
];

export function AccessTab() {
  const { api, epoch, head } = useRun();
  const cursor = param("agents");
  const table = useGet(api, "GET W/access", { cursor, limit: AGENTS_PER_PAGE }, epoch);
  const grants = useGet(api, "GET W/grants", {}, head);
  return (
    <>
      <p class="muted">
        By today’s spec. “own” is where <code>{"{agent}"}</code> is the agent’s name; “held” is where it holds
        the <code>{"{task}"}</code>. Admins pass every rule.
      </p>
      <Await loaded={table}>
        {({ patterns, items, next }) => (
          <>
            <Table
              label="Access"
              columns={[
                "Field pattern",
                ...items.map(({ agent, member, roles }) => (
                  <>
                    {agent === "*" ? "Any other agent" : <Agent name={agent} />}
                    <div>
                      {member ? roles.join(", ") || "no role" : <Badge tone="warn">not a member</Badge>}
                    </div>
                  </>
                )),
              ]}
            >
              {patterns.map(({ pattern, description, reducer, onConflict }, index) => (
                <tr key={pattern}>
                  <th scope="row" title={description}>
                    <code>{pattern}</code>
                    <div class="muted">
                      {reducer}
                      {onConflict !== "reject" && `, ${onConflict} on conflict`}
                    </div>
                  </th>
                  {items.map(({ access: { [index]: cell } }) => (
                    <td>{cell && <Rights cell={cell} />}</td>
                  ))}
                </tr>
              ))}
            </Table>
            <div class="row">
              {cursor && (
                <a class="button" href={link({ agents: undefined })}>
                  First agents
                </a>
              )}
              {next && (
                <a class="button" href={link({ agents: next })}>
                  Next agents
                </a>
              )}
            </div>
          </>
        )}
      </Await>
      <Await loaded={grants}>
        {({ items }) =>
          items.length > 0 && (
            <Section title="Granted for a time">
              {items.map(({ agent, access, pattern, expiresAt }) => (
                <div class="row">
                  <Agent name={agent} /> may {access} <code>{pattern}</code>{" "}
                  <span class="muted">
                    ends <Time at={expiresAt} />
                  </span>
                </div>
              ))}
            </Section>
          )
        }
      </Await>
    </>
  );
}

function Rights({ cell }: { cell: Schemas["AccessCell"] }) {
  const held = RIGHTS.filter(([right]) => cell[right].length > 0);
  if (held.length === 0) return <span class="muted">none</span>;
  return (
    <div class="row snug">
      {held.map(([right, tone]) => (
        <Badge tone={tone}>{[right, ...cell[right].filter((reach) => reach !== "all")].join(" ")}</Badge>
      ))}
      {cell.redacted && <Badge tone="warn">redacted</Badge>}
    </div>
  );
}
