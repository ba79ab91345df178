import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Edge, NODE, layOut } from "./graph-layout.js";
import type { Tone } from "./labels.js";

const ZOOM = { least: 0.15, leastFitted: 0.7, most: 1.5, step: 1.25 } as const;
const NODE_SIZE = { width: `${NODE.width}px`, height: `${NODE.height}px` };

export interface GraphNode {
  readonly id: string;
  readonly href: string;
  readonly tone: Tone;
  readonly dimmed?: boolean;
  readonly content: ComponentChildren;
}

interface GraphProps {
  readonly label: string;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly Edge[];
  readonly selected: string | undefined;
  /** A search's first hit, to scroll to. */
  readonly found?: string | undefined;
}

export function Graph({ label, nodes, edges, selected, found }: GraphProps) {
  const ids = nodes.map(({ id }) => id);
  const known = new Set(ids);
  const drawn = edges.filter((edge) => edge.every((id) => known.has(id)));
  // Laying out is the slow part, and a change of status leaves the shape as it was.
  const { width, height, corners, paths } = useMemo(() => layOut(ids, drawn), [JSON.stringify([ids, drawn])]);
  const viewport = useRef<HTMLDivElement>(null);
  const room = useWidth(viewport);
  const [chosenZoom, setZoom] = useState<number>();
  const zoom = chosenZoom ?? Math.max(ZOOM.leastFitted, Math.min(1, room / width));
  const zoomTo = (wanted: number) => () => setZoom(Math.max(ZOOM.least, Math.min(ZOOM.most, wanted)));
  const useScrollTo = (id = ""): void =>
    useEffect(() => {
      const [box, corner] = [viewport.current, corners.get(id)];
      if (!box || !corner) return;
      // Not `scrollIntoView`, which would scroll the page as well.
      const showing = (offset: number, start: number, size: number, visible: number): number =>
        start * zoom >= offset && (start + size) * zoom <= offset + visible
          ? offset
          : (start + size / 2) * zoom - visible / 2;
      box.scrollTo(
        showing(box.scrollLeft, corner.x, NODE.width, box.clientWidth),
        showing(box.scrollTop, corner.y, NODE.height, box.clientHeight),
      );
    }, [id, room, JSON.stringify(corners.get(id))]);
  useScrollTo(selected);
  useScrollTo(found);

  return (
    <div class="graph card">
      <div class="viewport" ref={viewport} role="group" aria-label={label}>
        <div class="extent" style={{ width: `${width * zoom}px`, height: `${height * zoom}px` }}>
          <div class="canvas" style={{ transform: `scale(${zoom})` }}>
            <svg width={width} height={height} aria-hidden="true">
              <marker
                id="arrow"
                viewBox="0 0 6 6"
                refX="6"
                refY="3"
                markerWidth="7"
                markerHeight="7"
                markerUnits="userSpaceOnUse"
              >
                <path d="M0 0 6 3 0 6z" />
              </marker>
              {paths.map(({ edge, path }) => (
                <path
                  d={path}
                  class={edge.includes(selected ?? "") ? "edge near" : "edge"}
                  marker-end="url(#arrow)"
                />
              ))}
            </svg>
            {nodes.map(({ id, href, tone, dimmed, content }) => {
              const { x = 0, y = 0 } = corners.get(id) ?? {};
              const style = { left: `${x}px`, top: `${y}px`, ...NODE_SIZE };
              return (
                <a
                  key={id}
                  href={href}
                  class={dimmed ? "node dimmed" : `node ${tone}`}
                  style={style}
                  aria-current={id === selected}
                >
                  {content}
                </a>
              );
            })}
          </div>
        </div>
      </div>
      <div class="switch zoom">
        <button aria-label="Zoom out" onClick={zoomTo(zoom / ZOOM.step)}>
          −
        </button>
        <button onClick={zoomTo(Math.min(1, room / width))}>Fit</button>
        <button aria-label="Zoom in" onClick={zoomTo(zoom * ZOOM.step)}>
          +
        </button>
      </div>
    </div>
  );
}

function useWidth(element: { readonly current: HTMLElement | null }): number {
  const [width, setWidth] = useState(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setWidth(Math.floor(entry?.contentRect.width ?? Infinity)),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width;
}
