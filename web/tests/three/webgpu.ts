// An app that draws with WebGPURenderer, and puts what is thrown in the page's title.

import { Outlines } from 'inkhull/three';
import { PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';

const renderer = await new WebGPURenderer({ forceWebGL: true }).init();
try {
  renderer.render(new Scene().add(await Outlines.create()), new PerspectiveCamera());
} catch (error) {
  document.title = String(error);
}
