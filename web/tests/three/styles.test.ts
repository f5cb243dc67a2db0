// Colours, groups and what covers what: with MSAA, and with neither MSAA nor a stencil buffer.

import type { OutlineStyle } from 'inkhull/three';
import type { Object3D } from 'three';
import { Picture } from '../harness/index.js';
import { expect, expectExact, test } from './fixture.js';

for (const antialias of [true, false]) {
  const maxError = antialias ? 0.03 : 0.05;

  test.describe(antialias ? 'MSAA' : 'no MSAA', () => {
    test('both edges of a slanted line are smooth, and it leaves no gap', async ({ page }) => {
      const { score, outerTones, innerTones, gapPx } = await page.evaluate(async (antialias) => {
        const { THREE, Stage, RED } = lab;
        const stage = await Stage.create({ antialias });
        stage.outlines.set(stage.add(new THREE.PlaneGeometry(3, 2)).rotateZ(THREE.MathUtils.degToRad(5)), RED);
        const frame = stage.draw();
        const [, grown] = stage.exact(3);
        const tones = (channel: 0 | 1): number => frame.sum((rgba) => rgba[channel] > 30 && rgba[channel] < 225);
        const gapPx = frame.sum(([red], pixel) => grown[pixel] === 1 && red < 250);
        return { score: stage.score(), outerTones: tones(0), innerTones: tones(1), gapPx };
      }, antialias);
      expectExact({ score }, maxError);
      // The quad is 300 px round, and an exact edge is between tones for about three quarters of its length.
      expect(outerTones).toBeGreaterThan(150);
      expect(innerTones).toBeGreaterThan(150);
      expect(gapPx).toBe(0);
    });

    test('translucent ink has one even tone', async ({ page }) => {
      const { bandPx, unevenPx, darkerPx } = await page.evaluate(async (antialias) => {
        const { THREE, Stage } = lab;
        const stage = await Stage.create({ antialias });
        stage.outlines.set(stage.add(new THREE.TorusKnotGeometry(0.7, 0.18, 96, 12)), {
          width: 6,
          color: 'rgb(255 0 0 / 50%)',
        });
        const frame = stage.draw();
        const [[, near], [, far]] = [stage.exact(1), stage.exact(5)];
        const isInBand = (pixel: number): boolean => near[pixel] === 0 && far[pixel] === 1;
        return {
          bandPx: frame.sum((_, pixel) => isInBand(pixel)),
          unevenPx: frame.sum(([red], pixel) => isInBand(pixel) && Math.abs(red - 128) > 4),
          darkerPx: frame.sum(([red, green]) => red - green > 132),
        };
      }, antialias);
      expect(bandPx).toBeGreaterThan(500);
      expect({ unevenPx, darkerPx }).toEqual({ unevenPx: 0, darkerPx: 0 });
    });

    test('two groups have two outer lines, and one group has one', async ({ page }) => {
      const { apart, together, ringPx } = await page.evaluate(async (antialias) => {
        const { THREE, Stage, RED } = lab;
        const stage = await Stage.create({ antialias });
        const large = stage.add(new THREE.CircleGeometry(1.2, 64));
        const small = stage.add(new THREE.CircleGeometry(0.4, 64)).translateZ(1);
        const style = { ...RED, lines: 'outer' };
        stage.outlines.set(large, style).set(small, style);
        const apart = stage.score();
        stage.outlines.set([large, small], style);
        const together = stage.score();
        const [disc, grown] = stage.exact(4, large);
        return { apart, together, ringPx: grown.reduce((sum, cover, at) => sum + cover - (disc[at] as number), 0) };
      }, antialias);
      expectExact({ apart, together }, maxError);
      // What inks the objects in the first picture and not in the second is the small disc's line.
      const ringShare = ((apart.inside - together.inside) * apart.idealPx) / ringPx;
      expect(ringShare).toBeGreaterThan(0.95);
      expect(ringShare).toBeLessThan(antialias ? 1.05 : 1.2);
      expect(together.inside).toBeLessThan(antialias ? 0.02 : 0.15);
    });

    test('the order of objects does not change the picture', async ({ page }) => {
      const { differences, redPx, bluePx } = await page.evaluate(async (antialias) => {
        const { Stage, ball } = lab;
        const stage = await Stage.create({ antialias });
        const draw = (sides: number[]) => {
          stage.empty();
          for (const side of sides) {
            stage.outlines.set(stage.add(ball(0.9)).translateX(side / 2), {
              width: 4,
              color: side < 0 ? 'red' : 'blue',
            });
          }
          return stage.draw();
        };
        const [first, second] = [draw([-1, 1]), draw([1, -1])];
        return {
          differences: first.differences(second),
          redPx: first.ink(),
          bluePx: first.sum(([, g, b]) => b - g > 200),
        };
      }, antialias);
      expect(Math.min(redPx, bluePx)).toBeGreaterThan(300);
      expect(differences).toBe(0);
    });

    test('a line stays behind what covers its object, unless it has a hidden colour', async ({ page }) => {
      const results = await page.evaluate(async (antialias) => {
        const { THREE, Stage, ball } = lab;
        const stage = await Stage.create({ antialias });
        const mesh = stage.add(ball(0.7));
        const box = stage
          .add(new THREE.BoxGeometry(2, 4, 0.2), { color: 'black' })
          .translateX(1)
          .translateZ(0.9);
        return [false, true].map((isOrthographic) => {
          if (isOrthographic) stage.orthographic();
          const [[, near], [, far], [, beyond]] = [stage.exact(1.5, box), stage.exact(11, box), stage.exact(13, box)];
          const isOnBox = (pixel: number): boolean => pixel % 128 >= 64;
          const isInBand = (pixel: number): boolean => near[pixel] === 0 && far[pixel] === 1;
          stage.outlines.set(mesh, { width: 12, color: 'red' });
          const plain = stage.draw();
          stage.outlines.set(mesh, { width: 12, color: 'red', hiddenColor: 'blue' });
          const seenThrough = stage.draw();
          return {
            bandPx: plain.sum((_, pixel) => isInBand(pixel)),
            faults: {
              inkOnBox: plain.sum(([red], pixel) => isOnBox(pixel) && red > 0),
              bare: plain.sum(([red], pixel) => !isOnBox(pixel) && isInBand(pixel) && red < 250),
              wrongColor: seenThrough.sum(
                ([red, , blue], pixel) => isInBand(pixel) && (isOnBox(pixel) ? blue - red : red - blue) < 250,
              ),
              stray: seenThrough.sum(([red, , blue], pixel) => beyond[pixel] === 0 && red + blue > 0),
            },
          };
        });
      }, antialias);
      for (const { bandPx, faults } of results) {
        expect(bandPx).toBeGreaterThan(1000);
        expect(faults).toEqual({ inkOnBox: 0, bare: 0, wrongColor: 0, stray: 0 });
      }
    });

    test('a floor does not swallow the line of a box that stands on it', async ({ page }) => {
      const views = await page.evaluate(async (antialias) => {
        const { THREE, Stage, RED } = lab;
        const stage = await Stage.create({ antialias });
        stage.outlines.set(stage.add(new THREE.BoxGeometry()), RED);
        const floor = stage
          .add(new THREE.PlaneGeometry(20, 20), { color: 'black' })
          .translateY(-0.5)
          .rotateX(-Math.PI / 2);
        return [20, 45, 75].map((degrees) => {
          stage.lookFrom(
            ...new THREE.Vector3().setFromSphericalCoords(4, THREE.MathUtils.degToRad(90 - degrees), 0.6).toArray(),
          );
          floor.visible = false;
          const [inAir, inkInAirPx] = [stage.score(), stage.draw().ink()];
          floor.visible = true;
          return { degrees, inAir, inkKept: stage.draw().ink() / inkInAirPx, wrongPx: stage.score().wrongPx };
        });
      }, antialias);
      // Ink is compared, and not `error`: the software GPU lets the floor take samples from the bare box too.
      for (const { degrees, inAir, inkKept, wrongPx } of views) {
        expectExact({ inAir }, maxError);
        expect.soft(inkKept, `from ${degrees}°`).toBeGreaterThan(0.995);
        expect.soft(wrongPx, `from ${degrees}°`).toBe(0);
      }
    });

    test('no ink shows through a translucent object, and a line shows through a pane', async ({ page }) => {
      const { inkWithin, linePx, behindPane, behindGlass } = await page.evaluate(async (antialias) => {
        const { THREE, Stage, ball, RED } = lab;
        const stage = await Stage.create({ antialias });
        const mesh = stage.add(ball(), { transparent: true, opacity: 0.5 });
        stage.outlines.set(mesh, RED);
        const frame = stage.draw();
        const inkWithin = frame.sum(
          ([red, green], pixel) =>
            Math.hypot((pixel % 128) - 63.5, Math.floor(pixel / 128) - 47.5) < 29 && red !== green,
        );
        mesh.material = new THREE.MeshBasicMaterial();
        const linePx = stage.draw().ink();
        const pane: InstanceType<typeof THREE.Mesh> = stage
          .add(new THREE.PlaneGeometry(9, 9), { color: 'black', transparent: true, opacity: 0.5 })
          .translateZ(2);
        const behindPane = stage.draw().ink();
        pane.material = new THREE.MeshPhysicalMaterial({ transmission: 1, roughness: 0 });
        return { inkWithin, linePx, behindPane: behindPane / linePx, behindGlass: stage.draw().ink() / linePx };
      }, antialias);
      expect(inkWithin).toBe(0);
      expect(linePx).toBeGreaterThan(700);
      expect(behindPane).toBeCloseTo(0.5, 1);
      expect(behindGlass).toBeGreaterThan(0.75);
    });

    test('on a transparent canvas a line is its own colour, with no fringe', async ({ page }) => {
      const alphaError = await page.evaluate(async (antialias) => {
        const { THREE, Stage, ball } = lab;
        document.body.style.background = 'rgb(0 0 200)';
        const stage = await Stage.create({ antialias, alpha: true });
        stage.renderer.outputColorSpace = THREE.SRGBColorSpace;
        stage.outlines.set(stage.add(ball(), { color: 'rgb(200, 100, 0)' }), { width: 4, color: 'rgb(200 100 0)' });
        const [frame, [, grown]] = [stage.draw(), stage.exact(4)];
        return frame.sum(([, , , alpha], pixel) => Math.abs(alpha / 255 - (grown[pixel] as number)) > 0.2);
      }, antialias);
      expect(alphaError).toBe(0);
      // Every pixel is some mix of the ink and the page, and of nothing else.
      const shown = await Picture.screenshot(page.locator('canvas'));
      expect(shown.sum(([red, green, blue]) => Math.abs(red + blue - 200) > 2 || Math.abs(red - 2 * green) > 3)).toBe(
        0,
      );
      expect(shown.at(64 + 33, 48)).toEqual([200, 100, 0, 255]);
    });
  });
}

test('rim inks the surface where it turns away; hull draws over things behind, and halo does not', async ({ page }) => {
  const { rimShare, none, hull, halo } = await page.evaluate(async () => {
    const { THREE, Stage, ball, RED } = lab;
    const stage = await Stage.create();
    stage.orthographic(2.5);
    const mesh = stage.add(ball());
    stage.outlines.set(mesh, { method: 'rim', rimThreshold: 0.6, color: 'red' });
    const rim = stage.draw();
    stage.add(new THREE.PlaneGeometry(9, 9)).translateZ(-3);
    const [none, hull, halo] = (['none', 'hull', 'halo'] as const).map((method) => {
      stage.outlines.set(mesh, { ...RED, method });
      return stage.draw().ink();
    });
    return { rimShare: rim.ink() / rim.sum(([red]) => red / 255), none, hull, halo };
  });
  // On a sphere, view · normal is below t on a share t² of the disc.
  expect(rimShare).toBeCloseTo(0.36, 1);
  expect({ none, halo }).toEqual({ none: 0, halo: 0 });
  expect(hull).toBeGreaterThan(900);
});

test('creases and inner lines have their own widths, and a preset yields to other options', async ({ page }) => {
  const { creaseShare, blunt, innerShare, presetDifferences } = await page.evaluate(async () => {
    const { THREE, Stage, RED } = lab;
    const stage = await Stage.create();
    stage.lookFrom(3, 3, 3);
    stage.orthographic(2);
    const cube = stage.add(new THREE.BoxGeometry());
    const draw = (style: OutlineStyle, object: Object3D = cube) => {
      stage.outlines.set(object, { ...RED, ...style });
      return stage.draw();
    };
    const outerPx = draw({}).ink();
    // Seen along its diagonal, a cube shows three creases, each √(2/3) long.
    const creaseShare =
      (draw({ lines: 'outer,inner,crease', creaseWidth: 2 }).ink() - outerPx) / (3 * 2 * 48 * Math.sqrt(2 / 3));
    const blunt = draw({ lines: 'outer,inner,crease', creaseAngle: 100 }).ink() / outerPx;
    const presetDifferences = draw({ lines: 'outer,inner', preset: 'cad' }).differences(
      draw({ preset: 'cad', lines: 'outer,inner' }),
    );

    stage.empty();
    stage.lookFrom(0, 0, 5);
    const discs = new THREE.Group().add(
      stage.add(new THREE.CircleGeometry(0.8, 64)),
      stage.add(new THREE.CircleGeometry(0.25, 64)).translateZ(1),
    );
    stage.scene.add(discs);
    const innerPx = draw({ innerWidth: 2 }, discs).ink() - draw({ lines: 'outer' }, discs).ink();
    return { creaseShare, blunt, innerShare: innerPx / (Math.PI * (14 ** 2 - 12 ** 2)), presetDifferences };
  });
  expect(creaseShare).toBeCloseTo(1, 1);
  expect(blunt).toBeCloseTo(1, 2);
  expect(innerShare).toBeCloseTo(1, 1);
  expect(presetDifferences).toBe(0);
});
