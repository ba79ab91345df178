import type { ComponentChildren } from "preact";

interface TableProps {
  readonly label: string;
  readonly columns: readonly ComponentChildren[];
  /** On a phone each row's cells wrap, in place of scrolling sideways. */
  readonly wraps?: boolean;
  readonly children: ComponentChildren;
}

export function Table({ label, columns, wraps, children }: TableProps) {
  return (
    <div class={wraps ? "card table wraps" : "card table"} role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
