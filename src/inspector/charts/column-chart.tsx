import type { ComponentChildren } from "preact";
import type { Tone } from "../ui/labels.js";

export interface Column {
  readonly label: string;
  /** Its figures in words, for a pointer and a screen reader. */
  readonly text: string;
  readonly href: string;
  /** Stacked, from the bottom. */
  readonly parts: readonly (readonly [tone: Tone, size: number])[];
}

interface ColumnChartProps {
  readonly title: string;
  readonly legend: readonly (readonly [tone: Tone, name: string])[];
  readonly columns: readonly Column[];
  readonly format: (size: number) => string;
  readonly children?: ComponentChildren;
}

const sizeOf = ({ parts }: Column): number => parts.reduce((sum, [, size]) => sum + size, 0);

/** Figures over time. Each column that has any is a link. */
export function ColumnChart({ title, legend, columns, format, children }: ColumnChartProps) {
  const largest = Math.max(0, ...columns.map(sizeOf));
  return (
    <section class="card padded stack tight column-chart" aria-label={title}>
      <div class="row heading">
        <h2 class="grow">{title}</h2>
        {children}
      </div>
      <small>{largest > 0 ? format(largest) : "None"}</small>
      <ol>
        {columns.map((column) => (
          <li aria-hidden={sizeOf(column) === 0}>
            {sizeOf(column) > 0 && (
              <a href={column.href} title={`${column.label}: ${column.text}`}>
                {column.parts.map(
                  ([tone, size]) =>
                    size > 0 && <i class={tone} style={{ height: `${(size / largest) * 100}%` }} />,
                )}
              </a>
            )}
          </li>
        ))}
      </ol>
      <small class="row">
        {columns[0]?.label} <span class="push">{columns.at(-1)?.label}</span>
      </small>
      <small class="row">
        {legend.map(([tone, name]) => (
          <span class={`legend ${tone}`}>{name}</span>
        ))}
      </small>
    </section>
  );
}
