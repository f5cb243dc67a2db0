// The many ways in which an app draws its scene.

import { expect, expectExact, forEachRelease } from './fixture.js';
import type { Score } from './oracle.js';

forEachRelease((test) => {
  for (const depth of ['reversedDepthBuffer', 'logarithmicDepthBuffer'] as const) {
    test(`${depth} gives the same picture as ordinary depth`, async ({ page }) => {
      const { withMsaa, isOn, results } = await page.evaluate(async (depth) => {
        const { THREE, Stage, ball, RED } = lab;
        // A logarithmic buffer gives a pixel's samples one depth, which changes three.js's own picture under MSAA.
        const antialias = depth === 'reversedDepthBuffer';
        const stages = [await Stage.create({ antialias }), await Stage.create({ antialias, [depth]: true })] as const;
        // A range that only these depth buffers can hold.
        Object.assign(stages[1].camera, {
          near: depth === 'logarithmicDepthBuffer' ? 1e-6 : 0.1,
          far: 1e12,
        }).updateProjectionMatrix();
        const styles = [
          {},
          { method: 'hull' },
          { method: 'halo' },
          { method: 'rim' },
          { hiddenColor: 'blue', lines: 'outer' },
          { color: '#f008' },
        ] as const;
        const results = [false, true].flatMap((isOrthographic) =>
          (isOrthographic ? [styles[0], styles[3]] : styles).map((style) => {
            const draw = (stage: (typeof stages)[0]) => {
              stage.empty();
              if (isOrthographic) stage.orthographic();
              stage
                .add(new THREE.BoxGeometry(1, 1, 0.2), { color: 'green' })
                .translateX(0.8)
                .translateZ(1.3);
              stage.add(new THREE.PlaneGeometry(2, 2), { color: 'gray' }).translateY(1).translateZ(-2);
              stage.outlines.set(stage.add(ball()), { ...RED, ...style });
              return stage.draw();
            };
            const [ordinary, other] = [draw(stages[0]), draw(stages[1])];
            return {
              name: JSON.stringify({ style, isOrthographic }),
              inkPx: ordinary.ink(),
              differences: ordinary.differences(other, 70),
            };
          }),
        );
        const smooth = await Stage.create({ [depth]: true });
        const withMsaa = smooth.scoreAlone(smooth.add(ball()));
        return { withMsaa, isOn: stages[1].renderer.capabilities[depth], results };
      }, depth);
      expectExact({ withMsaa });
      expect(isOn).toBe(true);
      for (const { name, inkPx, differences } of results) {
        expect.soft(inkPx, name).toBeGreaterThan(100);
        expect.soft(differences, name).toBe(0);
      }
    });
  }

  test('each of several cameras in one frame gets its own outlines', async ({ page }) => {
    const results = await page.evaluate(async () => {
      const { THREE, Stage, RED } = lab;
      const [single, split] = [await Stage.create({ size: [64, 96] }), await Stage.create()];
      const cameras = [0, 1].map((side) => {
        const camera = new THREE.PerspectiveCamera(35, 64 / 96, 0.1, 100);
        camera.position.set(4 * side - 1, 2, 4);
        camera.lookAt(0, 0, 0);
        camera.updateMatrixWorld();
        return camera;
      });
      const results = [];
      for (const style of [RED, { ...RED, method: 'hull' as const }, { ...RED, color: '#f008', lines: 'outer' }]) {
        for (const stage of [single, split]) {
          stage.empty();
          stage.outlines.set(stage.add(new THREE.BoxGeometry()), style);
        }
        const alone = cameras.map((camera) => Object.assign(single, { camera }).draw());
        const compare = (shiftPx: number) => {
          const frame = split.read();
          const isWrong = ([red]: number[], pixel: number): boolean => {
            const x = (pixel % 128) + shiftPx;
            return Math.abs((red ?? 0) - (alone[Math.floor(x / 64)]?.at(x % 64, pixel / 128)[0] ?? 0)) > 70;
          };
          return { inkPx: frame.ink(), wrongPx: frame.sum(isWrong) };
        };
        // The second time, the first viewport starts outside the canvas.
        for (const shiftPx of [0, 24]) {
          split.renderer.clear();
          split.renderer.setScissorTest(true);
          for (const [side, camera] of cameras.entries()) {
            split.renderer.setViewport(64 * side - shiftPx, 0, 64, 96);
            split.renderer.setScissor(64 * side - shiftPx, 0, 64, 96);
            split.renderer.render(split.scene, camera);
          }
          split.renderer.setScissorTest(false);
          results.push(compare(shiftPx));
        }
        split.renderer.setViewport(0, 0, 128, 96);
        const eyes = cameras.map((camera, side) =>
          Object.assign(camera.clone(), { viewport: new THREE.Vector4(64 * side, 0, 64, 96) }),
        );
        const both = new THREE.ArrayCamera(eyes);
        both.position.z = 5;
        split.renderer.render(split.scene, both);
        results.push(compare(0));
      }
      return results;
    });
    for (const { inkPx, wrongPx } of results) {
      expect.soft(inkPx).toBeGreaterThan(300);
      expect.soft(wrongPx).toBe(0);
    }
  });

  test('render targets and EffectComposer, with and without MSAA and stencil', async ({ page }) => {
    const { scores, colors } = await page.evaluate(async () => {
      const { THREE, Stage, ball, score, EffectComposer, RenderPass, OutputPass, RED } = lab;
      const stage = await Stage.create({ antialias: false });
      const { renderer, scene, camera } = stage;
      const mesh = stage.add(ball());
      stage.outlines.set(mesh, RED);
      const scores: Record<string, Score> = {};
      for (const options of [{}, { samples: 4 }, { samples: 4, stencilBuffer: true }]) {
        const target = new THREE.WebGLRenderTarget(128, 96, options);
        const rgba = new Uint8Array(4 * 128 * 96);
        renderer.setRenderTarget(target);
        renderer.render(scene, camera);
        renderer.readRenderTargetPixels(target, 0, 0, 128, 96, rgba);
        scores[JSON.stringify(options)] = score(rgba, stage.exact(4));
      }
      const composer = new EffectComposer(renderer);
      for (const pass of [new RenderPass(scene, camera), new OutputPass()]) composer.addPass(pass);
      composer.render();
      scores.composer = score(stage.read().rgba, stage.exact(4));
      renderer.outputColorSpace = THREE.SRGBColorSpace;
      stage.outlines.set(mesh, { width: 4, color: '#4080c0' });
      composer.render();
      return { scores, colors: stage.read().at(64 + 33, 48) };
    });
    expectExact(scores);
    expect(colors).toEqual([64, 128, 192, 255]);
  });

  test('colours come out as asked, under tone mapping too', async ({ page }) => {
    const seen = await page.evaluate(async () => {
      const { THREE, Stage, ball } = lab;
      const stage = await Stage.create();
      Object.assign(stage.renderer, {
        outputColorSpace: THREE.SRGBColorSpace,
        toneMapping: THREE.ACESFilmicToneMapping,
        toneMappingExposure: 3,
      });
      stage.scene.background = new THREE.Color('white');
      const mesh = stage.add(ball());
      return ['black', '#ff8800', 0x1080c0, new THREE.Color('rebeccapurple')].map((color) => {
        stage.outlines.set(mesh, { width: 4, color });
        const frame = stage.draw();
        return [frame.at(64 + 33, 48), frame.sum(([, , , alpha]) => alpha < 255)];
      });
    });
    const colors = [
      [0, 0, 0],
      [255, 136, 0],
      [16, 128, 192],
      [102, 51, 153],
    ];
    expect(seen).toEqual(colors.map((color) => [[...color, 255], 0]));
  });

  test('all instances, or chosen ones', async ({ page }) => {
    const inks = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create({ size: [120, 60] });
      stage.orthographic(3);
      const mesh = new THREE.InstancedMesh(ball(0.6), new THREE.MeshBasicMaterial(), 3);
      for (const at of [0, 1, 2]) mesh.setMatrixAt(at, new THREE.Matrix4().makeTranslation(2 * at - 2, 0, 0));
      stage.scene.add(mesh);
      // Each third of the picture, as its line's area over the exact one's: red counts 1, and blue -1.
      const thirds = (): number[] => {
        const frame = stage.draw();
        const inkIn = (third: number): number =>
          frame.sum(([r, , b], pixel) => (Math.floor((pixel % 120) / 40) === third ? (r - b) / 255 : 0));
        return [0, 1, 2].map((third) => Math.round((5 * inkIn(third)) / (Math.PI * (16 ** 2 - 12 ** 2))) / 5);
      };
      const steps = [
        () => stage.outlines.set(mesh, RED, 1),
        () => stage.outlines.set(mesh, { ...RED, color: 'blue', method: 'hull' }),
        () => stage.outlines.delete(mesh, 1),
        () => Object.assign(mesh, { count: 2 }),
        () => stage.outlines.delete(mesh),
      ];
      return steps.map((step) => {
        step();
        return thirds();
      });
    });
    expect(inks).toEqual([
      [0, 1, 0],
      [-1, 1, -1],
      [-1, -1, -1],
      [-1, -1, 0],
      [0, 0, 0],
    ]);
  });

  test('only what the camera shows is outlined', async ({ page }) => {
    const { isInked, withOthers } = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create();
      const mesh = stage.add(ball());
      const group = new THREE.Group().add(mesh);
      const above = new THREE.Group().add(group);
      const dark = { color: 'black' };
      group.add(new THREE.Line(ball(1.2), new THREE.LineBasicMaterial({ ...dark, visible: false })));
      group.add(
        new THREE.Points(
          ball(1.2),
          new THREE.PointsMaterial({ ...dark, size: 0, depthWrite: false, colorWrite: false }),
        ),
      );
      group.add(new THREE.Sprite(new THREE.SpriteMaterial(dark)).translateX(1.8));
      stage.scene.add(above);
      stage.outlines.set(group, RED);
      const withOthers = stage.score();
      const isInked: Record<string, boolean> = {};
      const look = (name: string, change: () => unknown, undo: () => unknown): void => {
        change();
        isInked[name] = stage.draw().ink() > 0;
        undo();
      };
      for (const [name, thing] of Object.entries({
        mesh,
        group,
        above,
        material: mesh.material,
        outlines: stage.outlines,
      })) {
        look(
          `hidden ${name}`,
          () => Object.assign(thing, { visible: false }),
          () => Object.assign(thing, { visible: true }),
        );
      }
      look(
        'removed',
        () => above.removeFromParent(),
        () => stage.scene.add(above),
      );
      look(
        'other layer',
        () => mesh.layers.set(3),
        () => {},
      );
      look(
        'camera on that layer',
        () => stage.camera.layers.set(3),
        () => {},
      );
      look(
        'child set to none',
        () => stage.outlines.set(mesh, { method: 'none' }),
        () => stage.outlines.delete(mesh),
      );
      look(
        'behind the camera',
        () => mesh.translateZ(9),
        () => mesh.translateZ(-9),
      );
      look(
        'override material',
        () => Object.assign(stage.scene, { overrideMaterial: mesh.material }),
        () => Object.assign(stage.scene, { overrideMaterial: null }),
      );
      look(
        'as at first',
        () => {},
        () => {},
      );
      return { isInked, withOthers };
    });
    expectExact({ withOthers });
    expect(Object.keys(isInked).filter((name) => isInked[name])).toEqual(['camera on that layer', 'as at first']);
  });

  test('the line comes after the opaque objects, however the host orders them', async ({ page }) => {
    const scores = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create({ antialias: false });
      stage.outlines.set(stage.add(ball()), RED);
      const wall = stage.add(new THREE.PlaneGeometry(20, 20), { color: 'black' }).translateZ(-3);
      stage.scene.add(Object.assign(new THREE.Group().add(wall), { renderOrder: 999 }));
      const late = stage.score();
      stage.renderer.sortObjects = false;
      return { late, unsorted: stage.score() };
    });
    expectExact(scores);
  });

  test('a second renderer, and a context that was lost, draw the same picture', async ({ page }) => {
    const { inkPx, second, restored } = await page.evaluate(async () => {
      const { Stage, ball, RED } = lab;
      const [stage, other] = [await Stage.create(), await Stage.create()];
      stage.outlines.set(stage.add(ball()), { ...RED, method: 'hull', lines: 'outer' });
      const first = stage.draw();
      other.renderer.render(stage.scene, stage.camera);
      const { renderer } = stage;
      for (const [event, cause] of [
        ['webglcontextlost', renderer.forceContextLoss],
        ['webglcontextrestored', renderer.forceContextRestore],
      ] as const) {
        await new Promise((done) => {
          renderer.domElement.addEventListener(event, () => setTimeout(done));
          cause();
        });
      }
      return { inkPx: first.ink(), second: first.differences(other.read()), restored: first.differences(stage.draw()) };
    });
    expect(inkPx).toBeGreaterThan(700);
    expect({ second, restored }).toEqual({ second: 0, restored: 0 });
  });
});
