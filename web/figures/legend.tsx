import type { JSX } from "preact";
import { useScene } from "../state/context.js";
import type { Key, Legend } from "./drawing.js";

/** Fits in 16 by 12. */
function Swatch({ colour, shape }: Key): JSX.Element {
  if (shape === "box") return <rect x={1} y={1} width={14} height={10} fill={colour} />;
  if (shape === "outline")
    return <rect x={1.5} y={1.5} width={13} height={9} fill="none" stroke={colour} stroke-width={1.5} />;
  if (shape)
    return (
      <path d="M0 6h16" stroke={colour} stroke-width={2} stroke-dasharray={shape === "dashed" ? "4 2" : undefined} />
    );
  return <circle cx={8} cy={6} r={5} fill={colour} />;
}

const rampWidth = 128;

function Ramp({ colours }: { colours: string[] }): JSX.Element {
  const step = rampWidth / colours.length;
  return (
    <g shape-rendering="crispEdges">
      {colours.map((colour, at) => (
        <rect key={colour + at} x={at * step} y={1} width={step} height={10} fill={colour} />
      ))}
    </g>
  );
}

export function PageLegend({ legend }: { legend: Legend }): JSX.Element {
  const { picked, pickGroup } = useScene();
  return (
    <div class="legend">
      {"colours" in legend && (
        <>
          <span>{legend.label}</span>
          <span>
            {legend.ends[0]}
            <svg width={rampWidth} height={12} aria-hidden="true">
              <Ramp colours={legend.colours} />
            </svg>
            {legend.ends[1]}
          </span>
        </>
      )}
      {legend.keys?.map((key) => {
        const { group, label } = key;
        const swatch = (
          <svg width={16} height={12} aria-hidden="true">
            <Swatch {...key} />
          </svg>
        );
        return group === undefined ? (
          <span key={label}>
            {swatch}
            {label}
          </span>
        ) : (
          <button type="button" key={label} aria-pressed={picked?.group === group} onClick={() => pickGroup(group)}>
            {swatch}
            {label}
          </button>
        );
      })}
    </div>
  );
}

const lineHeight = 20;

/** The same legend as SVG, for a saved figure. */
export function savedLegend(
  legend: Legend | undefined,
  width: number,
  textWidth: (text: string) => number,
): { drawing: JSX.Element; height: number } {
  if (!legend) return { drawing: <g />, height: 0 };
  if ("colours" in legend) {
    const start = `${legend.label}:  ${legend.ends[0]}`;
    const left = textWidth(start) + 6;
    const below = savedLegend(legend.keys?.length ? { keys: legend.keys } : undefined, width, textWidth);
    const drawing = (
      <g>
        <g transform={`translate(0,${lineHeight})`}>{below.drawing}</g>
        <text y={10}>{start}</text>
        <g transform={`translate(${left})`}>
          <Ramp colours={legend.colours} />
        </g>
        <text x={left + rampWidth + 6} y={10}>
          {legend.ends[1]}
        </text>
      </g>
    );
    return { drawing, height: lineHeight + below.height };
  }
  let [x, y] = [0, 0];
  const keys = legend.keys.map((key) => {
    const length = 34 + textWidth(key.label);
    if (x > 0 && x + length > width) [x, y] = [0, y + lineHeight];
    x += length;
    return (
      <g key={key.label} transform={`translate(${x - length},${y})`}>
        <Swatch {...key} />
        <text x={20} y={10}>
          {key.label}
        </text>
      </g>
    );
  });
  return { drawing: <g>{keys}</g>, height: y + lineHeight };
}
