import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { renderToString } from "preact-render-to-string";
import { counted, methodsParagraph, referencesOf, resultsParagraph } from "../../../wasm/api.js";
import { download } from "../../download.js";
import { drawnAt } from "../../figures/drawing.js";
import { composedSvg, figurePng, panelGap, panelLetter, pixelsPerMillimetre, plainText } from "../../figures/save.js";
import { Fields } from "../../shell/Fields.js";
import { type Panel, type Scene, SceneContext, useLinked, useScene } from "../../state/context.js";
import { geneRows } from "../genes/rows.js";
import { useStudy } from "../genes/useStudy.js";
import { Choice, Pending, Quotable, Section } from "../parts.js";
import { genePanels, panelsOf, usualPanels } from "./panels.js";

const widths = { "183": "two columns, 183 mm", "120": "one and a half columns, 120 mm", "89": "one column, 89 mm" };

function composed(
  scene: Scene,
  elements: (JSX.Element | null)[],
  millimetres: number,
): { svg: string; legend: string } {
  const panels: Panel[] = [];
  renderToString(
    <SceneContext.Provider value={{ ...scene, picked: undefined, onPanel: (panel) => panels.push(panel) }}>
      {elements}
    </SceneContext.Provider>,
  );
  const columns = millimetres > 150 && panels.length > 1 ? 2 : 1;
  const width = (millimetres * pixelsPerMillimetre + panelGap) / columns - panelGap;
  const described = panels.map(({ title, subject, caption }, at) =>
    `(${panelLetter(at)}) ${title}, ${subject}. ${plainText(caption)}`.trim(),
  );
  const cells = counted(scene.results.findings.cells.index.length, "cell");
  return {
    svg: composedSvg(
      panels.map(({ title, draw }) => ({ title, figure: drawnAt(draw(width), width) })),
      columns,
    ),
    legend: [`How far the RNA velocity of ${cells} can be trusted.`, ...described].join(" "),
  };
}

function PaperFigure(): JSX.Element {
  const scene = useScene();
  const { results, gene, method } = scene;
  const [listed, setListed] = useLinked("panels", String(usualPanels));
  const [width, setWidth] = useLinked("width", "183", Object.keys(widths) as (keyof typeof widths)[]);
  const wanted = listed.split(",");
  const leading = useMemo(() => geneRows(results)[0]?.name, [results]);
  const { study } = useStudy(
    wanted.some((name) => genePanels.includes(name)) ? (results.geneNames[gene ?? -1] ?? leading) : undefined,
  );
  const panels = new Map(panelsOf(scene, study?.sentence ? study : undefined));
  const available = wanted.filter((name) => panels.has(name));
  const chosen = available.length > 0 ? available : [...panels.keys()].slice(0, 1);
  const [figure, setFigure] = useState<{ svg: string; legend: string; address: string }>();
  useEffect(() => {
    const elements = chosen.map((name) => panels.get(name) ?? null);
    if (elements.length === 0 || elements.includes(null)) return setFigure(undefined);
    const made = composed(scene, elements, Number(width));
    const address = URL.createObjectURL(new Blob([made.svg], { type: "image/svg+xml" }));
    setFigure({ ...made, address });
    return () => URL.revokeObjectURL(address);
  }, [results, String(chosen), width, method, study?.sentence]);
  const spec = {
    kind: "choices",
    default: [],
    choices: [...panels.keys()],
    label: "Panels",
    help: "They are lettered in the order that you tick them",
  } as const;
  return (
    <>
      <Fields
        table={{ panels: spec }}
        values={{ panels: chosen }}
        onChange={(changes) => setListed(String(changes.panels))}
      />
      <p class="toolbar">
        <Choice<keyof typeof widths>
          label="Width"
          value={width}
          choices={Object.keys(widths) as (keyof typeof widths)[]}
          named={(choice) => widths[choice]}
          onChange={setWidth}
        />
        <button
          type="button"
          class="primary"
          disabled={!figure}
          onClick={() => figure && download("figure.svg", figure.svg)}
        >
          Save as SVG
        </button>
        <button
          type="button"
          disabled={!figure}
          onClick={async () => figure && download("figure.png", await figurePng(figure.svg))}
        >
          Save as PNG, 300 dpi
        </button>
      </p>
      {figure ? (
        <img class="sheet" src={figure.address} alt={figure.legend} width={Number(width) * pixelsPerMillimetre} />
      ) : (
        <Pending what="The figure" />
      )}
      <Quotable title="Figure legend" text={figure?.legend} file="figure-legend.txt" />
    </>
  );
}

export function Citations(): JSX.Element {
  return (
    <ul class="contents">
      {referencesOf(methodsParagraph(useScene().results)).map((reference) => (
        <li key={reference}>{reference}</li>
      ))}
    </ul>
  );
}

export function PaperView(): JSX.Element {
  const { results } = useScene();
  if (!results.complete) return <Pending what="The figure and its words" />;
  return (
    <>
      <p class="lead">One figure for your paper, with 7-point type that stays editable, and the words to go with it.</p>
      <PaperFigure />
      <Section title="Results, methods and references">
        <Quotable title="Results" text={resultsParagraph(results)} />
        <Quotable title="Methods" text={methodsParagraph(results)} />
        <Citations />
      </Section>
    </>
  );
}
