import type { JSX } from "preact";
import { directedFlows, isClear } from "../../../wasm/api.js";
import { fixed, smallNumber, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Table } from "../parts.js";

export function FlowTable(): JSX.Element {
  const { results } = useScene();
  const { groups, withoutTwins } = results;
  const edges = directedFlows(results).sort(
    (a, b) => Number(isClear(b)) - Number(isClear(a)) || a.p - b.p || b.net - a.net,
  );
  return (
    <div class="scrolling">
      <Table
        label="Flows"
        head={["Boundary", "Net flow", ...(withoutTwins ? ["Null"] : ["Method’s own", "Adjusted p"]), "Cells"]}
        rows={edges.map((edge) => [
          `${groups.names[edge.from]} ${isClear(edge) ? "→" : "~"} ${groups.names[edge.to]}`,
          fixed(edge.net),
          ...(withoutTwins
            ? [`±${fixed(edge.null)}`]
            : [fixed(edge.raw), edge.raw < 0 ? "signs disagree" : smallNumber(edge.adjustedP)]),
          whole(edge.cells),
        ])}
      />
    </div>
  );
}
