import { graphlib, layout } from "@dagrejs/dagre";

export const NODE = { width: 188, height: 68 } as const;
const GAP = { across: 14, along: 40, margin: 16 } as const;
const LOOSE_COLUMNS = 5;

export type Edge = readonly [from: string, to: string];

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Each node's top left corner. */
  readonly corners: ReadonlyMap<string, Point>;
  readonly paths: readonly { edge: Edge; path: string }[];
}

/** Linked nodes flow from left to right. The others fill a grid below, where dagre would make one endless column. */
export function layOut(ids: readonly string[], edges: readonly Edge[]): Layout {
  // Dagre keys plain objects by node name, so it is given numbers in place of callers' names.
  const numbers = new Map(ids.map((id, index) => [id, `n${index}`]));
  const nameOf = (id: string): string => numbers.get(id) ?? "";
  const linked = new Set(edges.flat());
  const graph = new graphlib.Graph();
  graph.setGraph({
    rankdir: "LR",
    nodesep: GAP.across,
    ranksep: GAP.along,
    marginx: GAP.margin,
    marginy: GAP.margin,
    ranker: "tight-tree",
  });
  for (const id of ids) if (linked.has(id)) graph.setNode(nameOf(id), { ...NODE });
  for (const [from, to] of edges) graph.setEdge(nameOf(from), nameOf(to), {});
  if (linked.size > 0) layout(graph);

  const corners = new Map<string, Point>();
  for (const id of linked) {
    const { x, y } = graph.node(nameOf(id)) as Point;
    corners.set(id, { x: x - NODE.width / 2, y: y - NODE.height / 2 });
  }
  const extent = (axis: "x" | "y", size: number): number =>
    [...corners.values()].reduce((most, corner) => Math.max(most, corner[axis] + size), 0) + GAP.margin;
  const top = extent("y", NODE.height);
  for (const [index, id] of ids.filter((id) => !linked.has(id)).entries()) {
    const [column, row] = [index % LOOSE_COLUMNS, Math.floor(index / LOOSE_COLUMNS)];
    corners.set(id, {
      x: GAP.margin + column * (NODE.width + GAP.along),
      y: top + row * (NODE.height + GAP.across),
    });
  }

  const paths = edges.map((edge) => {
    const [from, to] = edge.map((id) => graph.node(nameOf(id)) as Point) as [Point, Point];
    const { points } = graph.edge(nameOf(edge[0]), nameOf(edge[1])) as { points: Point[] };
    // Dagre's odd points lie between ranks; its even ones are where the edge passes a rank of other nodes.
    const passes = points.slice(1, -1).filter((_point, index) => index % 2 === 1);
    return { edge, path: curveThrough(from, [...passes, to]) };
  });
  return { width: extent("x", NODE.width), height: extent("y", NODE.height), corners, paths };
}

function curveThrough(start: Point, centres: readonly Point[]): string {
  const half = NODE.width / 2;
  let path = "";
  let last = start;
  for (const centre of centres) {
    const middle = (last.x + centre.x) / 2;
    path += `${path ? "L" : "M"}${last.x + half},${last.y} C${middle},${last.y} ${middle},${centre.y} ${centre.x - half - 6},${centre.y} `;
    last = centre;
  }
  return `${path}h5`;
}
