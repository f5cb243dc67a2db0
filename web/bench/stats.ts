// Medians, with how far they can be trusted.

/** Of fewer, even the least and the greatest make too narrow a range. */
const MIN_SAMPLES = 5;

/** A median, and the range that holds the true one about 19 times in 20. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The range comes from ranks alone, since frame times have long tails. */
export function estimate(samples: readonly number[]): Estimate {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (rank: number): number => sorted.at(rank) ?? Number.NaN;
  const outside = Math.max(0, Math.round(sorted.length / 2 - 0.98 * Math.sqrt(sorted.length)) - 1);
  const middle = (sorted.length - 1) / 2;
  const [low, high] = sorted.length < MIN_SAMPLES ? [-Infinity, Infinity] : [at(outside), at(-1 - outside)];
  return { value: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2, low, high };
}

/** Of a divisor that is not surely above 0, the range is unbounded. */
export function ratio(ours: Estimate, theirs: Estimate): Estimate {
  const corners = [ours.low, ours.high].flatMap((a) => [theirs.low, theirs.high].map((b) => a / b));
  const [low, high] = theirs.low > 0 ? [Math.min(...corners), Math.max(...corners)] : [-Infinity, Infinity];
  return { value: ours.value / theirs.value, low, high };
}

/** Half the width of the range. */
export const margin = ({ low, high }: Estimate): number => (high - low) / 2;

/** Three figures or so, and the margin. */
export function show(figure: Estimate): string {
  const digits = Math.abs(figure.value) < 3 ? 2 : Math.abs(figure.value) < 30 ? 1 : 0;
  const spread = Number.isFinite(margin(figure)) ? ` ±${margin(figure).toFixed(digits)}` : '';
  return Number.isNaN(figure.value) ? '' : figure.value.toFixed(digits) + spread;
}

/** A figure against the most that it should be. It is `unsure` where that lies within its range. */
export function judge(figure: Estimate, limit: number): string {
  if (limit === Infinity || Number.isNaN(figure.value)) return show(figure);
  const verdict = figure.high <= limit ? 'ok' : figure.low > limit ? 'MISS' : 'unsure';
  return `${show(figure)} (${limit}: ${verdict})`;
}

/** Runs each contender `runs` times, in turn, so that a drifting machine slows all alike. */
export async function inTurn<Name extends string, Result>(
  names: readonly Name[],
  runs: number,
  run: (name: Name) => Promise<Result>,
): Promise<Record<Name, Result[]>> {
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round < runs; round++) {
    for (const name of round % 2 ? names.toReversed() : names) results[name].push(await run(name));
  }
  return results;
}

/** Prints a title and a header, and returns the function that prints a row under them. */
export function table(title: string, columns: Record<string, number>): (...cells: (string | number)[]) => void {
  const widths = Object.values(columns);
  const row = (...cells: (string | number)[]): void =>
    console.log(cells.map((cell, index) => `${cell}`.padEnd(widths[index] ?? 0)).join('  '));
  console.log(`\n${title}`);
  row(...Object.keys(columns));
  return row;
}
