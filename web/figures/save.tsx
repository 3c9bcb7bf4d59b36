import { render } from "preact";
import { type Legend, savedLegend } from "./legend.js";
import { type Dot, intervalOpacity, paintDots } from "./points.js";

export interface Drawn {
  svg: SVGSVGElement;
  dots: Dot[];
  legend?: Legend;
  width: number;
  height: number;
}

const font = "Helvetica, Arial, sans-serif";
const padding = 14;
const printScale = 3;
/** Beyond this, drawing programs struggle, so the points are saved as an image. */
const mostVectorDots = 20_000;

/** Dark on white whatever the page's theme, since it is bound for a paper or a slide. */
export function figureSvg(title: string, { svg, dots, legend, width, height }: Drawn): string {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.font = `12px ${font}`;
  const key = savedLegend(legend, width, (text) => context.measureText(text).width);
  const top = 26 + key.height;
  const asImage = dots.length > mostVectorDots;
  if (asImage) paintDots(canvas, dots, width, height, printScale);
  const short = (value: number): string => value.toFixed(1);
  const vectors = asImage ? [] : dots;

  const holder = document.createElement("div");
  render(
    // biome-ignore lint/a11y/noSvgWithoutTitle: its first text is the title
    <svg
      width={width + 2 * padding}
      height={top + height + 2 * padding}
      font-family={font}
      font-size={12}
      style="color:#1b1f24"
      fill="currentColor"
    >
      <rect width="100%" height="100%" fill="white" />
      <text x={padding} y={padding + 12} font-size={14} font-weight="bold">
        {title}
      </text>
      <g transform={`translate(${padding},${padding + 24})`}>{key.drawing}</g>
      <g class="body" transform={`translate(${padding},${padding + top})`}>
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
        {vectors.map((dot) => (
          <circle
            key={dot.point}
            cx={short(dot.x)}
            cy={short(dot.y)}
            r={short(dot.radius)}
            fill={dot.colour}
            opacity={dot.opacity}
          />
        ))}
      </g>
    </svg>,
    holder,
  );
  const plot = svg.cloneNode(true) as SVGSVGElement;
  plot.setAttribute("font-family", font);
  plot.setAttribute("overflow", "visible");
  for (const tip of plot.querySelectorAll('[aria-label="tip"]')) tip.remove();
  holder.querySelector(".body")?.append(plot);
  return new XMLSerializer().serializeToString(holder.firstChild as Node);
}

export async function figurePng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * printScale, image.height * printScale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
