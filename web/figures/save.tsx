// Figures as files. They are dark on white whatever the page's theme, since they are bound for a paper or a slide.
import { type ComponentChildren, type JSX, render } from "preact";
import { range } from "../../wasm/api.js";
import type { Drawn, Key, Legend } from "./drawing.js";
import { savedLegend } from "./legend.js";
import { intervalOpacity, paintDots } from "./points.js";

const font = "Helvetica, Arial, sans-serif";
const lineHeight = 16;
const printScale = 3;
/** Beyond this, drawing programs struggle, so the points are saved as an image. */
const mostVectorDots = 20_000;
/** This makes the figures' 12-pixel type 7 points. */
export const pixelsPerMillimetre = 12 / 7 / (25.4 / 72);

/** A caption's words, without its hints on where to click. */
export function plainText(caption: ComponentChildren): string {
  const holder = document.createElement("div");
  render(caption, holder);
  for (const hint of holder.querySelectorAll(".hint")) hint.remove();
  return holder.textContent.trim();
}

function textWidth(text: string, weight = ""): number {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${weight} 12px ${font}`;
  return context.measureText(text).width;
}

/** A drawing that starts at its top left corner. */
interface Block {
  drawing: JSX.Element;
  height: number;
}

function textBlock(text: string, width: number, weight?: "bold"): Block {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    if (lines.length > 0 && textWidth(`${lines.at(-1)} ${word}`, weight) <= width)
      lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  const drawing = (
    <g font-weight={weight}>
      {lines.map((line, at) => (
        <text key={line} y={12 + at * lineHeight}>
          {line}
        </text>
      ))}
    </g>
  );
  return { drawing, height: lines.length * lineHeight + 4 };
}

function plotBlock({ svg, dots, width, height }: Drawn): Block {
  const canvas = document.createElement("canvas");
  const asImage = dots.length > mostVectorDots;
  if (asImage) paintDots(canvas, dots, width, height, printScale);
  const short = (value: number): string => value.toFixed(1);
  const vectors = asImage ? [] : dots;
  const plot = svg.cloneNode(true) as SVGSVGElement;
  for (const [name, value] of Object.entries({ "font-family": font, "font-size": "12", overflow: "visible" }))
    plot.setAttribute(name, value);
  for (const tip of plot.querySelectorAll('[aria-label="tip"], style')) tip.remove();
  const drawing = (
    <g>
      {asImage && <image href={canvas.toDataURL()} width={width} height={height} />}
      {vectors
        .filter(({ low, high }) => Number.isFinite(low + high))
        .map((dot) => (
          <path
            key={dot.point}
            d={`M${short(dot.x)} ${short(dot.low)}V${short(dot.high)}`}
            stroke={dot.colour}
            opacity={dot.opacity * intervalOpacity(dots)}
          />
        ))}
      {vectors.map(({ point, x, y, radius, colour, opacity }) => (
        <circle key={point} cx={short(x)} cy={short(y)} r={short(radius)} fill={colour} opacity={opacity} />
      ))}
      <g ref={(holder) => holder?.append(plot)} />
    </g>
  );
  return { drawing, height: height + 8 };
}

function stacked(blocks: Block[]): Block {
  let height = 0;
  const placed = blocks.map((block) => {
    height += block.height;
    return (
      <g key={block} transform={`translate(0,${height - block.height})`}>
        {block.drawing}
      </g>
    );
  });
  return { drawing: <g>{placed}</g>, height };
}

function svgOf({ drawing, height }: Block, width: number, padding: number, inMillimetres = false): string {
  const [across, down] = [width, height].map((length) => length + 2 * padding);
  const sized = (length: number) => (inMillimetres ? `${Number((length / pixelsPerMillimetre).toFixed(2))}mm` : length);
  const holder = document.createElement("div");
  render(
    // biome-ignore lint/a11y/noSvgWithoutTitle: its first text is the title
    <svg
      width={sized(across)}
      height={sized(down)}
      viewBox={`0 0 ${across} ${down}`}
      font-family={font}
      font-size={12}
      style="color:#1b1f24"
      fill="currentColor"
    >
      <rect width="100%" height="100%" fill="white" />
      <g transform={`translate(${padding},${padding})`}>{drawing}</g>
    </svg>,
    holder,
  );
  // Drawing programs do not know CSS variables.
  return new XMLSerializer()
    .serializeToString(holder.firstChild as Node)
    .replace(/"var\(--plot-background[^)]*\)"/g, '"white"');
}

/** One figure that stands alone, with what it is of and its caption. */
export function figureSvg(title: string, words: string, figure: Drawn): string {
  const { width, legend } = figure;
  const blocks = [
    textBlock(title, width, "bold"),
    plotBlock(figure),
    savedLegend(legend, width, textWidth),
    textBlock(words, width),
  ];
  return svgOf(stacked(blocks), width, 14);
}

export const panelGap = 18;

export function panelLetter(panel: number): string {
  return String.fromCharCode(97 + panel);
}

/** Lettered panels of one width, in rows. A key that several have is drawn once, below them all. */
export function composedSvg(panels: { title: string; figure: Drawn }[], columns: number): string {
  const keysOf = (legend?: Legend): Key[] => (legend && !("colours" in legend) ? legend.keys : []);
  const all = panels.flatMap(({ figure }) => keysOf(figure.legend));
  const alike = (key: Key): Key[] =>
    all.filter(({ label, colour, shape }) => label === key.label && colour === key.colour && shape === key.shape);
  const { width } = panels[0].figure;
  const blocks = panels.map(({ title, figure }, at) => {
    const own = keysOf(figure.legend).filter((key) => alike(key).length === 1);
    const legend =
      figure.legend && "colours" in figure.legend ? figure.legend : own.length > 0 ? { keys: own } : undefined;
    return stacked([
      textBlock(`${panelLetter(at)}\u2002${title}`, width, "bold"),
      plotBlock(figure),
      savedLegend(legend, width, textWidth),
    ]);
  });
  const rows = range(Math.ceil(panels.length / columns)).map((row): Block => {
    const own = blocks.slice(row * columns, (row + 1) * columns);
    const placed = own.map((block, column) => (
      <g key={block} transform={`translate(${column * (width + panelGap)})`}>
        {block.drawing}
      </g>
    ));
    return { drawing: <g>{placed}</g>, height: Math.max(...own.map(({ height }) => height)) + panelGap / 2 };
  });
  const shared = all.filter((key) => alike(key).length > 1 && alike(key)[0] === key);
  const across = columns * (width + panelGap) - panelGap;
  return svgOf(
    stacked([...rows, savedLegend(shared.length > 0 ? { keys: shared } : undefined, across, textWidth)]),
    across,
    0,
    true,
  );
}

/** PNG's pHYs chunk for 300 dots per inch, which a canvas leaves out. It goes after the 33 bytes of the header. */
const resolutionChunk = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);

/** At 300 dots per inch of the SVG's own size. */
export async function figurePng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const [width, height] = ["width", "height"].map((name) => {
    const [, length, unit] = new RegExp(` ${name}="([\\d.]+)(mm)?"`).exec(svg) ?? [];
    return Math.round((300 * Number(length)) / (unit ? 25.4 : 96));
  });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  const png = await canvas.convertToBlob();
  return new Blob([png.slice(0, 33), resolutionChunk, png.slice(33)], { type: png.type });
}
