import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { limits } from "../limits.js";
import { amount } from "../ui/format.js";

export interface Bar {
  readonly label: ComponentChildren;
  /** As the API gave it, so that it keeps its digits. */
  readonly value: number;
}

interface BarChartProps {
  readonly title: string;
  /** The headings of the labels and of the values. */
  readonly columns: readonly [string, string];
  readonly bars: readonly Bar[];
}

const percent = new Intl.NumberFormat("en", { style: "percent" });

/** The parts of a whole, largest first. It is a table, so a screen reader gets the same numbers. */
export function BarChart({ title, columns: [labels, values], bars }: BarChartProps) {
  const [whole, setWhole] = useState(false);
  const sorted = bars.map((bar) => ({ ...bar, size: sizeOf(bar.value) })).sort((a, b) => b.size - a.size);
  const total = sorted.reduce((sum, { size }) => sum + size, 0);
  const largest = sorted[0]?.size ?? 0;
  const shown = whole ? sorted : sorted.slice(0, limits.chartBars);
  const digits = shown.reduce((most, { value }) => Math.max(most, amount(value).length), 0);
  return (
    <div class="card padded stack tight">
      <table class="bar-chart" style={{ "--number-width": `${digits}ch` }}>
        <caption>{title}</caption>
        <thead>
          <tr>
            <th scope="col">{labels}</th>
            <th scope="col">{values}</th>
            <th scope="col">Share</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ label, value, size }) => (
            <tr>
              <th scope="row">
                <div class="clip">{label}</div>
              </th>
              <td>
                <div class="measured">
                  <span class="track">
                    <i style={{ width: `${(size / largest || 0) * 100}%` }} />
                  </span>
                  {amount(value)}
                </div>
              </td>
              <td class="muted">{percent.format(size / total || 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < sorted.length && (
        <button class="more" onClick={() => setWhole(true)}>
          Show all {amount(sorted.length)}
        </button>
      )}
    </div>
  );
}

const sizeOf = (value: unknown): number => Number(value);
