import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** Draws its content only once it is open. */
export function Folded({ summary, children }: { summary: string; children: () => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      <div class="stack tight">{isOpen && children()}</div>
    </details>
  );
}
