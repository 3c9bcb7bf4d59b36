// What a stroke over a figure encloses.
export interface Spot {
  x: number;
  y: number;
}

export function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

const shortestDiagonal = 30;
/** Of a straight stroke's length. */
const mostStraying = 0.06;

/** The stroke, closed. A straight one would enclose nothing, and so stands for the box whose diagonal it is. */
export function outlineOf(stroke: Spot[]): Spot[] {
  const [a, b] = [stroke[0], stroke[stroke.length - 1]];
  const length = distance(a, b);
  const offLine = ({ x, y }: Spot): number => Math.abs((x - a.x) * (b.y - a.y) - (y - a.y) * (b.x - a.x)) / length;
  const isStraight =
    (length > shortestDiagonal || stroke.length < 3) && stroke.every((spot) => offLine(spot) < mostStraying * length);
  return isStraight ? [a, { x: b.x, y: a.y }, b, { x: a.x, y: b.y }] : stroke;
}

/** By the outline's winding number, so that a stroke which goes round twice still holds its middle. */
export function encloses(outline: Spot[], { x, y }: Spot): boolean {
  let turns = 0;
  let from = outline[outline.length - 1];
  for (const to of outline) {
    if (from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y))
      turns += Math.sign(to.y - from.y);
    from = to;
  }
  return turns !== 0;
}
