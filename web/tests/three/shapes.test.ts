// The line is exact on every kind of geometry.

import { expect, expectExact, forEachRelease } from './fixture.js';
import type { Score } from './oracle.js';

forEachRelease((test) => {
  test('a cube has a closed line of even width, indexed or not, by every method that has a width', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage } = lab;
      const stage = await Stage.create();
      stage.lookFrom(2, 1.5, 3);
      const scores: Record<string, Score> = {};
      for (const method of ['auto', 'contour', 'hull', 'halo'] as const) {
        scores[method] = stage.scoreAlone(stage.add(new THREE.BoxGeometry()), { method });
        scores[`${method}, unindexed`] = stage.scoreAlone(stage.add(new THREE.BoxGeometry().toNonIndexed()), {
          method,
        });
      }
      return scores;
    });
    expectExact(scores, 0.04);
    for (const [name, { inside }] of Object.entries(scores)) expect.soft(inside, name).toBeLessThan(0.02);
  });

  test('a sheet and a tube have a line whenever they are drawn', async ({ page }) => {
    const { scores, inkFromBehind } = await page.evaluate(async () => {
      const { THREE, Stage, RED } = lab;
      const stage = await Stage.create();
      const scores: Record<string, Score> = {};
      const [quad, tube] = [new THREE.PlaneGeometry(2, 1), new THREE.CylinderGeometry(0.6, 0.6, 1.5, 24, 1, true)];
      for (const angle of [0, 1.2, 2.4, 4]) {
        stage.lookFrom(4 * Math.sin(angle), 2, 4 * Math.cos(angle));
        scores[`quad at ${angle}`] = stage.scoreAlone(stage.add(quad, { side: THREE.DoubleSide }));
      }
      scores['back of a quad'] = stage.scoreAlone(stage.add(quad, { side: THREE.BackSide }));
      for (const side of [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) {
        scores[`tube, side ${side}`] = stage.scoreAlone(stage.add(tube, { side }));
      }
      stage.outlines.set(stage.add(quad), RED);
      return { scores, inkFromBehind: stage.draw().ink() };
    });
    expectExact(scores);
    expect(inkFromBehind).toBe(0);
  });

  test('the width is the same at any scale and place', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { Stage, ball } = lab;
      const stage = await Stage.create();
      const scores: Record<string, Score> = {};
      const cases = {
        tiny: [1e-3, 1e-3, 1e-3],
        huge: [1e3, 1e3, 1e3],
        stretched: [3, 1, 0.3],
        mirrored: [-1, 1, 1],
        far: [1, 1, 1],
      };
      for (const [name, scale] of Object.entries(cases)) {
        const mesh = stage.add(ball());
        const size = Math.max(...mesh.scale.fromArray(scale));
        Object.assign(stage.camera, { near: size / 10, far: size * 100 }).updateProjectionMatrix();
        stage.lookFrom(size, size, 4.5 * size);
        if (name === 'far') for (const object of [mesh, stage.camera]) object.position.addScalar(1e6);
        scores[name] = stage.scoreAlone(mesh);
      }
      return scores;
    });
    expectExact(scores);
  });

  test('the width is the one asked for, in x and y', async ({ page }) => {
    const measured = await page.evaluate(async () => {
      const { Stage, ball } = lab;
      const stage = await Stage.create();
      const mesh = stage.add(ball(0.1));
      const cases = [
        [320, 300, 1, 1, 1],
        [320, 120, 1, 4, 4],
        [120, 320, 1, 32, 32],
        [320, 300, 1, 128, 128],
        [100, 80, 2, '4px', 8],
        [100, 200, 1, '5%', 10],
        [100, 120, 1, '0.25u', 10],
      ] as const;
      return cases.map(([x, y, ratio, width, expectedPx]) => {
        stage.renderer.setDrawingBufferSize(x, y, ratio);
        stage.orthographic(3);
        stage.outlines.set(mesh, { width, color: 'red' });
        const frame = stage.draw();
        const along = (length: number, at: (step: number) => number[]): number =>
          Array.from({ length }, (_, step) => at(step)).reduce((sum, [r = 0, g = 0]) => sum + (r - g) / 510, 0);
        const [w, h] = [x * ratio, y * ratio];
        return {
          expectedPx,
          xPx: along(w, (step) => frame.at(step, h / 2)),
          yPx: along(h, (step) => frame.at(w / 2, step)),
        };
      });
    });
    for (const { expectedPx, xPx, yPx } of measured) {
      // Four samples measure each edge to a quarter of a pixel.
      for (const px of [xPx, yPx])
        expect.soft(Math.abs(px - expectedPx), `${px} for ${expectedPx}`).toBeLessThanOrEqual(0.26);
    }
  });

  test('the line follows bones and morphs, in the same frame', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, bar, RED } = lab;
      const stage = await Stage.create();
      stage.lookFrom(1, 1, 5);
      const scores: Record<string, Score> = {};
      const { mesh, elbow } = bar();
      const still = stage.add(new THREE.BoxGeometry(0.5, 0.5, 0.5)).translateX(1.2);
      const both = new THREE.Group().add(mesh.translateX(-0.3), still);
      stage.scene.add(both);
      for (const method of ['auto', 'hull'] as const) {
        stage.outlines.set(both, { ...RED, method });
        for (const angle of [0, 0.9, -0.5]) {
          elbow.rotation.z = angle;
          scores[`${method}, bent by ${angle}`] = stage.score();
        }
      }
      stage.empty();

      for (const isRelative of [true, false]) {
        const cube = new THREE.BoxGeometry();
        const target = cube.getAttribute('position').clone();
        for (let at = 0; at < target.count; at++) {
          const delta = Math.max(target.getY(at), 0) * 3 * target.getX(at);
          if (isRelative) target.setXYZ(at, delta, 0, 0);
          else target.setX(at, target.getX(at) + delta);
        }
        Object.assign(cube, { morphAttributes: { position: [target] }, morphTargetsRelative: isRelative });
        const morphing = stage.add(cube);
        stage.outlines.set(morphing, RED);
        for (const influence of [0, 0.7]) {
          morphing.morphTargetInfluences = [influence];
          scores[`morph ${influence}, relative ${isRelative}`] = stage.score();
        }
        stage.empty();
      }
      return scores;
    });
    expectExact(scores, 0.04);
  });

  test('two figures that share a geometry keep their own poses', async ({ page }) => {
    const score = await page.evaluate(async () => {
      const { THREE, Stage, bar } = lab;
      const [left, right] = [bar(), bar()];
      right.mesh.geometry = left.mesh.geometry;
      left.elbow.rotation.z = 0.8;
      right.elbow.rotation.z = -0.8;
      return (await Stage.create()).scoreAlone(
        new THREE.Group().add(left.mesh.translateX(-0.6), right.mesh.translateX(0.6)),
      );
    });
    expectExact({ score });
  });

  test('the near plane and the border of the picture get no line and no spikes', async ({ page }) => {
    const { halfOff, crossing, inkInside } = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create();
      const halfOff = stage.scoreAlone(stage.add(ball()).translateX(2.1));
      const crossing = stage.scoreAlone(stage.add(new THREE.BoxGeometry(0.6, 0.2, 20)).translateY(-0.5));
      stage.outlines.set(stage.add(ball(8), { side: THREE.DoubleSide }), RED);
      return { halfOff, crossing, inkInside: stage.draw().ink() };
    });
    expectExact({ halfOff, crossing });
    expect(inkInside).toBe(0);
  });

  test('dirty meshes have an exact outer line', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage } = lab;
      const stage = await Stage.create();
      stage.lookFrom(2, 1.5, 3);
      const box = new THREE.BoxGeometry();
      const faces = Array.from({ length: 12 }, (_, at) => [...(box.index?.array.subarray(3 * at, 3 * at + 3) ?? [])]);
      const cases = {
        'inside out': faces.map((face) => face.toReversed()),
        'mixed winding': faces.map((face, at) => (at % 3 ? face : face.toReversed())),
        doubled: [...faces, ...faces, ...faces.map((face) => face.toReversed())],
        'no area': [...faces, [0, 0, 1], [2, 2, 2]],
        'three faces on an edge': [...faces, [0, 1, 24]],
        'a NaN vertex': [...faces, [0, 1, 25]],
      };
      const scores: Record<string, Score> = {};
      for (const [name, index] of Object.entries(cases)) {
        const positions = [...box.getAttribute('position').array, 1.2, 0.9, 0, name.includes('NaN') ? NaN : 0, 0, 0];
        const geometry = new THREE.BufferGeometry().setIndex(index.flat());
        geometry.setAttribute('position', new THREE.Float32BufferAttribute(positions, 3));
        geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 2);
        scores[name] = stage.scoreAlone(stage.add(geometry, { side: THREE.DoubleSide }));
      }
      return scores;
    });
    expectExact(scores);
  });

  test('an object that is split into primitives has no line along the splits', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball, bar, triangles } = lab;
      const stage = await Stage.create();
      stage.lookFrom(-4, 2, 2);
      const white = new THREE.MeshBasicMaterial();
      const pieces = [triangles(ball(), 0, 700), triangles(ball(), 700, 1500), triangles(ball(), 1500, 9999)];
      const grouped = ball();
      grouped.addGroup(0, 2100, 0);
      grouped.addGroup(2100, Infinity, 1);

      const { mesh: whole, elbow } = bar();
      const limbs = [triangles(whole.geometry, 0, 22), triangles(whole.geometry, 22, 9999)].map((geometry) => {
        const limb = new THREE.SkinnedMesh(geometry, white);
        limb.bind(whole.skeleton, whole.bindMatrix);
        return limb;
      });
      elbow.rotation.y = 0.1;
      const instanced = pieces.map((piece) => new THREE.InstancedMesh(piece, white, 1));
      return {
        siblings: stage.scoreAlone(new THREE.Group().add(...pieces.map((piece) => new THREE.Mesh(piece, white)))),
        groups: stage.scoreAlone(new THREE.Mesh(grouped, [white, white.clone()])),
        instanced: stage.scoreAlone(new THREE.Group().add(...instanced)),
        skinned: stage.scoreAlone(new THREE.Group().add(...limbs, ...whole.children)),
      };
    });
    expectExact(scores);
    for (const [name, { inside }] of Object.entries(scores)) expect.soft(inside, name).toBeLessThan(0.02);
  });

  test('T-junctions leave no line on a flat face, with creases or without', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage } = lab;
      const stage = await Stage.create();
      stage.lookFrom(1, 2, 4);
      const halves = [1, 3].map((rows, at) => new THREE.PlaneGeometry(1, 2, 1, rows).translate(at - 0.5, 0, 0));
      const positions = halves.flatMap((half) => [...half.toNonIndexed().getAttribute('position').array]);
      const face = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(positions, 3));
      return { toon: stage.scoreAlone(stage.add(face)), cad: stage.scoreAlone(stage.add(face), { preset: 'cad' }) };
    });
    expectExact(scores);
    for (const [name, { inside }] of Object.entries(scores)) expect.soft(inside, name).toBeLessThan(0.02);
  });

  test('interleaved, normalised and half-float attributes, groups and draw ranges', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball } = lab;
      const stage = await Stage.create();
      stage.lookFrom(1, 2, 4);
      const values = [...ball().getAttribute('position').array];
      const padded = values.flatMap((value, at) => (at % 3 ? [value] : [9, 9, value]));
      const positions = {
        interleaved: new THREE.InterleavedBufferAttribute(
          new THREE.InterleavedBuffer(new Float32Array(padded), 5),
          3,
          2,
        ),
        normalised: new THREE.Int16BufferAttribute(
          values.map((value) => Math.round(value * 32767)),
          3,
          true,
        ),
        half: new THREE.Float16BufferAttribute(values, 3),
      };
      const source = ball().getAttribute('position');
      for (let at = 0; at < source.count; at++)
        positions.half.setXYZ(at, source.getX(at), source.getY(at), source.getZ(at));
      const scores: Record<string, Score> = {};
      for (const [name, position] of Object.entries(positions)) {
        scores[name] = stage.scoreAlone(stage.add(ball().setAttribute('position', position)));
      }
      const cap = ball();
      cap.setDrawRange(0, 3 * 48 * 19);
      scores.range = stage.scoreAlone(stage.add(cap));
      const materials = [0, 1, 2, 3, 4, 5].map((face) => new THREE.MeshBasicMaterial({ visible: face !== 2 }));
      scores['a hidden group'] = stage.scoreAlone(new THREE.Mesh(new THREE.BoxGeometry(1.5, 1.5, 1.5), materials));
      return scores;
    });
    expectExact(scores);
  });

  test('a geometry that is edited, swapped or disposed is noticed', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create();
      const mesh = stage.add(ball());
      stage.outlines.set(mesh, RED);
      const scores: Record<string, Score> = { first: stage.score() };
      mesh.geometry.scale(1.3, 0.6, 1);
      scores.edited = stage.score();
      mesh.geometry.setDrawRange(0, 3 * 48 * 19);
      scores.shortened = stage.score();
      mesh.geometry = new THREE.ConeGeometry(1, 2, 24);
      scores.swapped = stage.score();
      mesh.geometry.dispose();
      // With no `needsUpdate`: three.js uploads a disposed geometry afresh.
      const { array } = mesh.geometry.getAttribute('position');
      array.set(array.map((value) => value / 2));
      scores.disposed = stage.score();
      return scores;
    });
    expectExact(scores);
  });
});
