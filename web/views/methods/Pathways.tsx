import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { counted, isCalled, type Pathways, significance, unlessFailed } from "../../../wasm/api.js";
import { percent, whole } from "../../format.js";
import { FileButton } from "../../shell/FileButton.js";
import { useLinked, useScene } from "../../state/context.js";
import { withGeneSets } from "../../state/dropping.js";
import { Choice, Pending, Section, Settings } from "../parts.js";
import { PathwayFigures } from "./PathwayFigures.js";
import { PathwayTable } from "./PathwayTable.js";
import { pathwayRows, type Side } from "./pathway-rows.js";

function Outcome({ name, found }: Side): JSX.Element {
  const significant = found.adjusted.filter(isCalled).length;
  return (
    <p>
      With {name}, <strong>{whole(significant)}</strong> of {counted(found.set.length, "set")} pass a false discovery
      rate of {percent(significance)}. Its {counted(found.genes.length, "gene")} are scored along the flow of its fit on{" "}
      {found.transitions === "informative" ? "the informative genes" : "the variable genes"}, which{" "}
      {found.settled === false ? "has not settled after 10,000 steps, and then lies in" : "settles in"} about{" "}
      {whole(found.effectiveCells)} of {counted(found.cells, "cell")}.
    </p>
  );
}

function Compared({ pathways }: { pathways: Pathways }): JSX.Element {
  const {
    results: { methods },
    label,
  } = useScene();
  const [first, setFirst] = useLinked<string>("pathways.first", "");
  const [second, setSecond] = useLinked<string>("pathways.second", "");
  const wanted = [first, second];
  const setWanted = ([one, other]: string[]): void => {
    setFirst(one);
    setSecond(other);
  };
  const usable = methods.filter((name) => unlessFailed(pathways.byMethod[name]));
  const names = [...new Set([...wanted.filter((name) => usable.includes(name)), ...usable])].slice(0, 2);
  const { sides, rows } = useMemo(() => {
    const found = pathwayRows(pathways, names);
    return { ...found, sides: found.sides.map((side) => ({ ...side, name: label(side.name) })) };
  }, [pathways, String(names)]);
  return (
    <>
      {methods.map((name) => {
        const outcome = pathways.byMethod[name];
        return outcome && "failure" in outcome ? (
          <p key={name} class="notice">
            The {name} method has no pathways. {outcome.failure}
          </p>
        ) : null;
      })}
      {usable.length > 2 && (
        <div class="toolbar">
          <Choice
            label="Compare"
            value={names[0]}
            choices={usable}
            named={label}
            onChange={(name) => setWanted([name, name === names[1] ? names[0] : names[1]])}
          />
          <Choice
            label="with"
            value={names[1]}
            choices={usable.filter((name) => name !== names[0])}
            named={label}
            onChange={(name) => setWanted([names[0], name])}
          />
        </div>
      )}
      {sides.map((side) => (
        <Outcome key={side.name} {...side} />
      ))}
      {sides.length > 0 && (
        <>
          <PathwayFigures sides={sides} rows={rows} />
          <PathwayTable sides={sides} rows={rows} />
        </>
      )}
    </>
  );
}

export function PathwaySection(): JSX.Element | null {
  const { results, store, data, recipe } = useScene();
  const { pathways } = results.findings;
  const geneSets = recipe?.attached.geneSets;
  if (!pathways && !data) return null;
  return (
    <Section title="Pathways along the flow" open={Boolean(pathways ?? geneSets)}>
      <p>
        Genes are ranked by how little they change in one step of a method’s flow, for their variance. A pathway that
        the flow follows gathers at the top. Mark pathways that you expect as positive controls, and unrelated ones as
        negative.
      </p>
      <p class="caveat">
        This score cannot tell a flow from its reverse. Its p-values treat genes as independent, which co-regulated
        genes are not.
      </p>
      {data && recipe && (
        <div class="toolbar">
          <FileButton onFiles={(files) => store.propose(withGeneSets(recipe, files))}>
            {geneSets ? "Choose other gene sets" : "Choose a GMT file"}
          </FileButton>
          {geneSets && <Settings names={["pathwayGroup"]} />}
        </div>
      )}
      {pathways ? <Compared pathways={pathways} /> : geneSets && <Pending what="The pathways" />}
    </Section>
  );
}
