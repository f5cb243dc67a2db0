// Outlines are a guest in someone else's app.

import { expect, forEachRelease } from './fixture.js';

forEachRelease((test) => {
  test("the host's state, objects, bounds, shadows and raycasts are untouched", async ({ page }) => {
    const { before, after, inkPx, differences } = await page.evaluate(async () => {
      const { THREE, Stage, ball, bar, RED } = lab;
      const stage = await Stage.create();
      const { renderer, scene, outlines } = stage;
      stage.lookFrom(0, 3, 5);
      const floor = new THREE.Mesh(new THREE.BoxGeometry(6, 0.1, 6), new THREE.MeshLambertMaterial()).translateY(-1.2);
      const pane = stage
        .add(new THREE.PlaneGeometry(1, 3), { color: 'gray', transparent: true, opacity: 0.3 })
        .translateZ(2);
      const meshes = [stage.add(ball(0.5)).translateX(-1.2), stage.add(ball(0.5)).translateX(1.2), bar().mesh] as const;
      scene.add(floor, ...meshes, new THREE.DirectionalLight().translateX(1));
      scene.traverse((object) => Object.assign(object, { castShadow: object !== pane, receiveShadow: true }));
      renderer.shadowMap.enabled = true;
      renderer.setClearColor('#203040');
      renderer.setViewport(4, 4, 120, 88);
      renderer.setScissor(8, 8, 100, 80);
      renderer.setScissorTest(true);

      const gl = renderer.getContext();
      const state = (): string =>
        JSON.stringify({
          objects: [floor, pane, ...meshes].map((mesh) => mesh.toJSON()),
          bounds: [false, true].map((isPrecise) => new THREE.Box3().setFromObject(scene, isPrecise)),
          hits: new THREE.Raycaster(new THREE.Vector3(0, 0, 9), new THREE.Vector3(0, 0, -1))
            .intersectObject(scene)
            .map((hit) => hit.object.id),
          renderer: [
            renderer.getRenderTarget(),
            renderer.autoClear,
            renderer.info.autoReset,
            renderer.getClearColor(new THREE.Color()),
          ],
          gl: [
            gl.VIEWPORT,
            gl.SCISSOR_BOX,
            gl.SCISSOR_TEST,
            gl.FRAMEBUFFER_BINDING,
            gl.COLOR_WRITEMASK,
            gl.DEPTH_WRITEMASK,
            gl.SAMPLE_ALPHA_TO_COVERAGE,
            gl.COLOR_CLEAR_VALUE,
          ].map((name) => gl.getParameter(name)),
        });
      outlines.removeFromParent();
      const bare = stage.draw();
      const before = state();
      scene.add(outlines);
      outlines
        .set(meshes[0], RED)
        .set(meshes[1], { ...RED, lines: 'outer', color: '#f008' })
        .set(meshes[2], { ...RED, method: 'hull' });
      const inked = stage.draw();
      const after = state();
      // Red ink over greys and blues always raises red against green.
      const changedBare = inked.sum(
        ([red, green], pixel) =>
          green !== bare.rgba[4 * pixel + 1] &&
          red - green <= (bare.rgba[4 * pixel] as number) - (bare.rgba[4 * pixel + 1] as number),
      );
      outlines.clear();
      return { before, after, inkPx: inked.ink(), differences: changedBare + stage.draw().differences(bare) };
    });
    expect(inkPx).toBeGreaterThan(500);
    expect(after).toBe(before);
    expect(differences).toBe(0);
  });

  test('memory stays level, a shared geometry is prepared once, and dispose frees everything', async ({ page }) => {
    const result = await page.evaluate(async () => {
      const { THREE, Stage, ball, bar, RED } = lab;
      let memory: WebAssembly.Memory | undefined;
      WebAssembly.Instance = class extends WebAssembly.Instance {
        constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
          super(module, imports);
          memory = this.exports.memory as WebAssembly.Memory;
        }
      };
      const stage = await Stage.create({ size: [16, 16], antialias: false });
      const { renderer, scene, camera, outlines } = stage;
      const meshes = [stage.add(ball()), stage.add(new THREE.BoxGeometry()), bar().mesh] as const;
      scene.add(...meshes);
      const gpu = () => ({ ...renderer.info.memory, programs: renderer.info.programs?.length });
      const all = () => ({ ...gpu(), wasmBytes: memory?.buffer.byteLength ?? NaN });
      outlines.visible = false;
      stage.draw();
      outlines.visible = true;
      const bare = gpu();

      const styles = [RED, { ...RED, method: 'hull' }, { ...RED, lines: 'outer' }, { method: 'rim' }] as const;
      const cycle = (count: number) => {
        for (let at = 0; at < count; at++) {
          const mesh = meshes[at % 3] as (typeof meshes)[0];
          if (mesh === meshes[1]) mesh.geometry.rotateX(0.1);
          outlines.set(mesh, styles[at % 4]);
          renderer.render(scene, camera);
          outlines.delete(mesh);
        }
        return all();
      };
      // The heap has settled after the sweep at frame 512, the first that can find anything idle for long enough.
      const [warm, later] = [cycle(528), cycle(1008)];

      const large = new THREE.SphereGeometry(0.1, 200, 100);
      const crowd = (count: number): number => {
        for (let at = 0; at < count; at++) outlines.set(stage.add(large).translateZ(-500 - at));
        stage.draw();
        return all().wasmBytes;
      };
      const [one, many] = [crowd(1), crowd(30)];
      outlines.dispose();
      const disposed = gpu();
      outlines.set(meshes[0], RED);
      return { bare, warm, later, one, many, disposed, inkAfterwards: stage.draw().ink() };
    });
    expect(result.warm.wasmBytes).toBeGreaterThan(0);
    expect(result.later).toEqual(result.warm);
    expect(result.one).toBeGreaterThan(result.later.wasmBytes);
    expect(result.many).toBe(result.one);
    expect(result.disposed).toEqual(result.bare);
    expect(result.inkAfterwards).toBeGreaterThan(20);
  });

  test('bad input gets a clear error, and changes nothing', async ({ page, complaints }) => {
    const { messages, differences } = await page.evaluate(async () => {
      const { THREE, Stage, ball, RED } = lab;
      const stage = await Stage.create();
      const mesh = stage.add(ball());
      stage.outlines.set(mesh, RED);
      const first = stage.draw();
      const calls = [
        [mesh, { width: -1 }],
        [mesh, { hiddenColor: 'blurple' }],
        [mesh, { method: 'pen' }],
        [mesh, { colour: 'red' }],
        [mesh, 'red'],
        [undefined],
        [mesh, {}, 1],
      ];
      const messages = calls.map((call) => {
        try {
          return Reflect.apply(stage.outlines.set, stage.outlines, call) && 'no error';
        } catch (error) {
          return (error as Error).message;
        }
      });
      const broken = stage.add(new THREE.PlaneGeometry().setIndex([0, 1, 99])).translateZ(50);
      stage.outlines.set([Object.assign(broken, { name: 'torn' }), stage.add(new THREE.BufferGeometry())], RED);
      stage.draw();
      return { messages, differences: first.differences(stage.draw()) };
    });
    const patterns = [
      /^width cannot be "-1"/,
      /^hiddenColor cannot be "blurple"/,
      /^method cannot/,
      /^colour cannot/,
      /a style is an object/,
      /Object3D/,
      /InstancedMesh/,
    ];
    expect(messages).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
    expect(complaints.splice(0)).toEqual([expect.stringMatching(/"torn".*vertex 99, but only 4 exist/)]);
    expect(differences).toBe(0);
  });
});
