// Times contenders frame by frame, each beside its baseline.

import { type Estimate, estimate, margin } from '../stats.js';
import { baselineOf, CONTENDERS, type Contender } from './contenders.js';
import { countUploads, finish } from './gl.js';
import { type Drawing, makeStage, type Setting } from './stage.js';

/** Peers get this many frames before the dear ones drop out. */
const FIRST_FRAMES = 5;
const MIN_FRAMES = 15;

type Measure = 'wholeMs' | 'scriptMs' | 'uploadedBytes';
type Cost = Record<Measure, number>;

export interface Race extends Setting {
  peers: Contender[];
  /** The peers of which the cheapest counts. */
  rivals: Contender[];
  measure: Measure;
  /** The share of the cheapest rival's cost that is the limit. Frames go on until the noise is a quarter of that. */
  share: number;
  /** Frames stop after this long, whatever the noise. */
  seconds: number;
  /** Exactly this many frames of every contender, in place of the last two rules. */
  frames?: number;
  isStill?: boolean;
}

/** What a contender adds to a frame. */
export interface Added extends Record<Measure, Estimate> {
  name: Contender;
  frames: number;
  /** Red pixels in its last frame: one that draws nothing has not won. */
  inkPx: number;
}

interface Runner {
  canvas: HTMLCanvasElement;
  firstFrameMs: number;
  draw(frame: number): Cost;
}

async function start(setting: Setting, name: Contender): Promise<Runner | undefined> {
  const stage = await makeStage(setting);
  const startMs = performance.now();
  const drawing: Drawing | undefined = await CONTENDERS[name](stage);
  if (!drawing) return undefined;
  const canvas = drawing.canvas ?? stage.renderer.domElement;
  const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
  const uploaded = countUploads(gl);
  const draw = (frame: number): Cost => {
    stage.pose(frame);
    const [beforeBytes, beforeMs] = [uploaded(), performance.now()];
    drawing.render();
    const scriptMs = performance.now() - beforeMs;
    finish(gl);
    return { wholeMs: performance.now() - beforeMs, scriptMs, uploadedBytes: uploaded() - beforeBytes };
  };
  draw(0);
  return { canvas, draw, firstFrameMs: performance.now() - startMs };
}

function countInk({ canvas }: Runner): number {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  copy?.drawImage(canvas, 0, 0);
  const { data = [] } = copy?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += Number((data[at] ?? 0) - (data[at + 1] ?? 0) > 100);
  return count;
}

/** Each contender next to its baseline, so that the two meet the same machine. */
const withBaselines = (names: Contender[]): Contender[] => [
  ...new Set(names.flatMap((name) => [name, baselineOf(name)])),
];

async function race(plan: Race): Promise<Added[]> {
  const runners = new Map<Contender, Runner & { costs: Cost[] }>();
  // The context that first compiles a shader stays slower with it, by up to a fifth.
  await start(plan, 'plain');
  for (const name of withBaselines(['inkhull', ...plan.peers])) {
    const runner = await start(plan, name);
    if (runner) runners.set(name, { ...runner, costs: [] });
  }
  const round = async (names: Contender[], frame: number): Promise<void> => {
    const order = withBaselines(names);
    for (const name of frame % 2 ? order.toReversed() : order) {
      const runner = runners.get(name);
      const cost = runner?.draw(plan.isStill ? 0 : frame);
      if (cost && frame > 0) runner?.costs.push(cost);
    }
    // Shaders compile, and wasm is optimised, between tasks.
    await new Promise((wake) => setTimeout(wake));
  };
  const added = (name: Contender, measure: Measure): Estimate => {
    const [costs = [], baseline = []] = [name, baselineOf(name)].map((name) => runners.get(name)?.costs);
    return estimate(costs.map((cost, frame) => cost[measure] - (baseline[frame]?.[measure] ?? 0)));
  };

  const entrants = (['inkhull', ...plan.peers] as Contender[]).filter((name) => runners.has(name));
  for (const frame of [-3, -2, -1]) await round(entrants, frame);
  const inkPx = new Map([...runners].map(([name, runner]) => [name, entrants.includes(name) ? countInk(runner) : 0]));
  const endMs = performance.now() + plan.seconds * 1000;
  let racing = entrants;
  for (let frame = 1; frame <= (plan.frames ?? FIRST_FRAMES) || (!plan.frames && performance.now() < endMs); frame++) {
    await round(racing, frame);
    if (plan.frames || frame < FIRST_FRAMES) continue;
    const rivals = racing.filter((name) => plan.rivals.includes(name) && inkPx.get(name));
    const [best] = rivals.map((name) => added(name, plan.measure)).sort((a, b) => a.value - b.value);
    if (!best && frame >= MIN_FRAMES) break;
    if (!best) continue;
    racing = ['inkhull', ...rivals.filter((name) => added(name, plan.measure).low <= best.high)];
    const isClear = margin(added('inkhull', plan.measure)) <= (plan.share * Math.abs(best.value)) / 4;
    if (frame >= MIN_FRAMES && isClear && margin(best) <= Math.abs(best.value) / 4) break;
  }
  return entrants.map((name) => ({
    name,
    frames: runners.get(name)?.costs.length ?? 0,
    inkPx: inkPx.get(name) ?? 0,
    wholeMs: added(name, 'wholeMs'),
    scriptMs: added(name, 'scriptMs'),
    uploadedBytes: added(name, 'uploadedBytes'),
  }));
}

async function setUp(setting: Setting, name: Contender): Promise<number> {
  // A page's first context is slow to start.
  await start({ ...setting, scene: 'cube' }, 'plain');
  const runner = await start(setting, name);
  if (!runner || (name !== 'plain' && !countInk(runner))) throw new Error(`${name} has no line in its first frame`);
  return runner.firstFrameMs;
}

declare global {
  interface Window {
    race: typeof race;
    setUp: typeof setUp;
  }
}

Object.assign(window, { race, setUp });
