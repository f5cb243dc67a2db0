// Lines that follow drawn pixels: the flood, glow, cut-outs, cuts, and objects with no fixed edges.

import { expect, expectExact, forEachRelease, test } from './fixture.js';
import type { Score } from './oracle.js';

for (const antialias of [true, false]) {
  test(`the flood has the exact width, ${antialias ? 'with' : 'without'} MSAA`, async ({ page }) => {
    const { narrow, wide } = await page.evaluate(async (antialias) => {
      const { THREE, Stage, ball, bar } = lab;
      const stage = await Stage.create({ antialias });
      stage.lookFrom(2, 1.5, 4);
      const { mesh, elbow } = bar();
      elbow.rotation.z = 0.8;
      const narrow = {
        cube: stage.scoreAlone(stage.add(new THREE.BoxGeometry()), { method: 'flood' }),
        'half off': stage.scoreAlone(stage.add(ball()).translateX(2), { method: 'flood' }),
        bent: stage.scoreAlone(mesh, { method: 'flood' }),
      };
      stage.outlines.set(stage.add(ball(0.2)), { method: 'flood', width: 32, color: 'red' });
      return { narrow, wide: stage.score(32) };
    }, antialias);
    expectExact(narrow, 0.04);
    expectExact({ wide }, 0.02);
  });
}

test('a glow starts where the line ends, and fades to nothing', async ({ page }) => {
  const row = await page.evaluate(async () => {
    const { THREE, Stage, RED } = lab;
    const stage = await Stage.create();
    stage.orthographic(3);
    stage.outlines.set(stage.add(new THREE.PlaneGeometry()), { ...RED, glow: 20 });
    const frame = stage.draw();
    return Array.from({ length: 30 }, (_, outward) => frame.at(80 + outward, 48)[0]);
  });
  expect(row.slice(0, 4)).toEqual([255, 255, 255, 255]);
  for (let outward = 4; outward < 23; outward++) expect(row[outward]).toBeLessThan(row[outward - 1] as number);
  expect(row[12]).toBeGreaterThan(50);
  expect(row.slice(24)).toEqual(Array(6).fill(0));
});

test('500 flooded styles take as many draws as one', async ({ page }) => {
  const { one, many, tones } = await page.evaluate(async () => {
    const { THREE, Stage } = lab;
    const stage = await Stage.create({ size: [250, 200] });
    stage.orthographic(20);
    stage.renderer.outputColorSpace = THREE.SRGBColorSpace;
    const cube = new THREE.BoxGeometry(0.4, 0.4, 0.4);
    const cubes = Array.from({ length: 500 }, (_, at) =>
      stage
        .add(cube)
        .translateX((at % 25) - 12)
        .translateY(Math.floor(at / 25) - 9.5),
    );
    const draws = (): number => {
      stage.draw();
      stage.draw();
      return stage.renderer.info.render.calls - cubes.length;
    };
    stage.outlines.set(cubes, { method: 'flood', width: 2 });
    const one = draws();
    for (const [at, mesh] of cubes.entries()) {
      stage.outlines.set(mesh, { method: 'flood', width: 2, color: 0x800000 + 0x101 * (at >> 1) + (at & 1) * 0x10000 });
    }
    const many = draws();
    const frame = stage.read();
    return {
      one,
      many,
      tones: new Set(cubes.map((_, at) => `${frame.at((at % 25) * 10 + 7, Math.floor(at / 25) * 10 + 5)}`)).size,
    };
  });
  expect(many).toBe(one);
  expect(one).toBeLessThan(12);
  expect(tones).toBe(500);
});

forEachRelease((test) => {
  test('the line follows what a texture leaves of a card, masked or blended', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, RED, score } = lab;
      const stage = await Stage.create();
      stage.lookFrom(1, 1, -4);
      const ring = Uint8Array.from({ length: 4 * 512 ** 2 }, (_, at) => {
        const radius = Math.hypot(((at >> 2) % 512) - 256, (at >> 11) - 256);
        return at % 4 < 3 || (radius > 100 && radius < 220) ? 255 : 0;
      });
      const map = Object.assign(new THREE.DataTexture(ring, 512, 512), { needsUpdate: true });
      const card = stage.add(new THREE.PlaneGeometry(2, 2), { map, side: THREE.DoubleSide, alphaTest: 0.5 });
      stage.outlines.set(card, RED);
      const exact = stage.exact(4);
      const masked = score(stage.draw().rgba, exact);
      card.material = new THREE.MeshBasicMaterial({ map, side: THREE.DoubleSide, transparent: true });
      return { masked, blended: score(stage.draw().rgba, exact) };
    });
    expectExact(scores, 0.05);
  });

  test('a clipped half has no line, and the cut has one', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball } = lab;
      const stage = await Stage.create();
      const scores: Record<string, Score> = {};
      const planes = [
        new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.1),
        new THREE.Plane(new THREE.Vector3(-1, 0, 0), 0.2),
      ];
      const side = THREE.DoubleSide;
      stage.lookFrom(1, 1.5, 5);
      stage.renderer.localClippingEnabled = true;
      for (const method of ['auto', 'hull', 'flood'] as const) {
        scores[method] = stage.scoreAlone(stage.add(ball(), { side, clippingPlanes: planes }), { method });
      }
      scores['one-sided'] = stage.scoreAlone(stage.add(ball(), { clippingPlanes: planes.slice(1) }));
      scores.notch = stage.scoreAlone(stage.add(ball(), { side, clippingPlanes: planes, clipIntersection: true }));
      stage.renderer.clippingPlanes = planes.slice(0, 1);
      scores.global = stage.scoreAlone(stage.add(ball(), { side }));
      return scores;
    });
    expectExact(scores, 0.04);
  });

  test('a batch, and materials that move vertices, are outlined where they are drawn', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create();
      stage.lookFrom(1, 1, 5);
      const batch = new THREE.BatchedMesh(2, 2000, 9000, new THREE.MeshBasicMaterial());
      for (const [at, geometry] of [ball(0.5), new THREE.BoxGeometry()].entries()) {
        const instance = batch.addInstance(batch.addGeometry(geometry));
        batch.setMatrixAt(instance, new THREE.Matrix4().makeTranslation(1.8 * at - 0.9, 0, 0));
      }
      const wave = 'position + vec3(sin(3.0 * position.y) * swing, 0, 0)';
      const own = new THREE.ShaderMaterial({
        uniforms: { swing: { value: 0.4 } },
        vertexShader: `uniform float swing;
          void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(${wave}, 1); }`,
        fragmentShader: 'void main() { gl_FragColor = vec4(1); }',
      });
      const scores: Record<string, Score> = {
        batch: stage.scoreAlone(batch),
        own: stage.scoreAlone(new THREE.Mesh(ball(), own)),
      };

      const [patched, swing] = [stage.add(ball()), { value: 0.2 }];
      patched.material.onBeforeCompile = (shader) => {
        shader.uniforms.swing = swing;
        shader.vertexShader = `uniform float swing;\n${shader.vertexShader}`.replace(
          '#include <begin_vertex>',
          `vec3 transformed = ${wave};`,
        );
      };
      stage.outlines.set(patched, RED);
      scores.patched = stage.score();
      swing.value = -0.5;
      scores['patched, a frame later'] = stage.score();
      return scores;
    });
    expectExact(scores, 0.04);
  });

  test('a crowd that is too large for the CPU keeps its exact outer line', async ({ page }) => {
    const { scores, uploadedRows } = await page.evaluate(async () => {
      const { THREE, Stage, bar } = lab;
      const stage = await Stage.create({ size: [192, 144] });
      stage.lookFrom(1, 2, 9);
      // The rest stand behind the camera.
      const count = 900;
      const crowd = new THREE.InstancedMesh(
        new THREE.TorusGeometry(0.6, 0.2, 6, 12),
        new THREE.MeshBasicMaterial(),
        count,
      );
      for (let at = 0; at < count; at++) {
        crowd.setMatrixAt(
          at,
          new THREE.Matrix4().makeRotationY(at).setPosition((at % 3) * 2 - 2, 1.2, at < 3 ? 0 : 50),
        );
      }
      const figures = [-1, 1].map((side) => {
        const { mesh, elbow } = bar();
        elbow.rotation.z = 0.8 * side;
        return mesh.translateX(side).translateY(-1.1);
      });
      const gl = stage.renderer.getContext();
      const scores = { crowd: stage.scoreAlone(new THREE.Group().add(crowd, ...figures)) };
      stage.scene.add(crowd);
      stage.outlines.set(crowd);
      stage.draw();
      let uploadedRows = 0;
      gl.texSubImage2D = (...[, , , , , rows]: unknown[]) => {
        uploadedRows += rows as number;
      };
      stage.lookFrom(2, 2, 9);
      stage.draw();
      return { scores, uploadedRows };
    });
    expectExact(scores);
    expect(uploadedRows).toBe(1);
  });
});
