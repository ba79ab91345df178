import { useEffect, useState } from "preact/hooks";
import type { Schemas } from "../../client/index.js";
import { usePages } from "../api/use-load.js";
import { param, selectLink } from "../app/route.js";
import { limits } from "../limits.js";
import { asOf, useRun } from "../run/run.js";
import { countOf, counted, oneLineJson } from "../ui/format.js";
import { Search } from "../ui/forms.js";
import { Agent, Badge, Seq, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { whyNoValue } from "../ui/value.js";
import { type TreeRow, treeRows } from "./field-tree.js";

const indentOf = ({ depth }: TreeRow) => ({ paddingLeft: `${12 + depth * 18}px` });

export function StateTab() {
  const { api, at, revision } = useRun();
  const search = param("search")?.trim() || undefined;
  const fields = usePages(api, "GET W/fields", { at, search, limit: limits.treeFields }, revision);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  // A hit must not lie in a folder that was folded before the search.
  useEffect(() => setFolded(new Set()), [search]);
  const toggle = (path: string): void =>
    setFolded(new Set(folded.has(path) ? [...folded].filter((other) => other !== path) : [...folded, path]));
  const empty = search ? (
    <Empty title={`No field's path holds “${search}”${asOf(at)}`} />
  ) : (
    <Empty title={`No fields to show${asOf(at)}`}>
      Fields that you may read appear here as agents write them.
    </Empty>
  );
  return (
    <>
      <div class="row">
        <Search name="search" label="Find a field by its path" />
        <span class="muted push">{countOf(fields, "field")}</span>
      </div>
      <Listing paged={fields} empty={empty}>
        {(items) => (
          <Table label="State" columns={["Field", "Value", "Written by", "Version", "When"]}>
            {treeRows(items, folded).map((row) =>
              row.field ? (
                <FieldRow key={`${row.path} ${row.field.version}`} row={row} field={row.field} />
              ) : (
                <tr key={`${row.path}/`} class="folder">
                  <td colSpan={5} style={indentOf(row)}>
                    <button
                      class="path"
                      aria-expanded={!folded.has(row.path)}
                      onClick={() => toggle(row.path)}
                    >
                      {row.name}/
                    </button>
                  </td>
                </tr>
              ),
            )}
          </Table>
        )}
      </Listing>
    </>
  );
}

function FieldRow({ row, field }: { row: TreeRow; field: Schemas["Field"] }) {
  const { head, at } = useRun();
  const { path, value, itemCount, updatedBy, version, updatedAt } = field;
  return (
    <tr class={version === (at ?? head) ? "fresh" : undefined} aria-current={path === param("field")}>
      <td style={indentOf(row)}>
        <a class="path" href={selectLink({ field: path })} aria-label={path}>
          {row.name}
        </a>
      </td>
      <td class="fill">
        <div class="row single">
          {itemCount !== undefined && <Badge>{counted(itemCount, "item")}</Badge>}
          <code class="clip">{value === undefined ? whyNoValue(field) : oneLineJson(value)}</code>
        </div>
      </td>
      <td>
        <Agent name={updatedBy} />
      </td>
      <td>
        <Seq of={version} />
      </td>
      <td class="muted nowrap">
        <Time at={updatedAt} />
      </td>
    </tr>
  );
}
