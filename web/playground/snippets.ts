// The code that gives the picture on show.

import type { InkhullViewer } from '../src/viewer/index.js';
import type { Attributes } from './fields.js';
import { PART_ATTRIBUTES } from './parts.js';
import type { Scene } from './scenes.js';

/** These say how the element behaves, and have no flag. */
const ELEMENT_ONLY = ['auto-rotate', 'autoplay', 'backend'];

const fileName = (scene: Scene): string => scene.src.split('/').at(-1) ?? '';

/** The file name for a picture of the scene. */
export const pictureName = (scene: Scene): string => `${fileName(scene).replace(/\.[^.]*$/, '')}.png`;

/** The attributes, with the camera and the time where the user has left them. */
function asShown(attributes: Attributes, viewer: InkhullViewer): Attributes {
  const shown = new Map(attributes);
  const { camera, orbit, currentTime } = viewer;
  const short = (digits: number, ...values: number[]): string =>
    values.map((it) => Number(it.toPrecision(digits))).join();
  if (camera && (orbit.zoom !== 1 || orbit.pan.some(Boolean))) {
    for (const ofFitting of ['view', 'padding']) shown.delete(ofFitting);
    shown
      .set('eye', short(6, ...camera.eye))
      .set('target', short(6, ...camera.target))
      .set('fov', short(4, camera.fovDeg));
  } else if (camera && (orbit.azimuthDeg || orbit.elevationDeg) && !shown.has('auto-rotate')) {
    shown.set('view', [camera.azimuthDeg, camera.elevationDeg].map(Math.round).join());
  }
  if (shown.has('clip') && !shown.has('autoplay') && currentTime > 0) shown.set('time', short(4, currentTime));
  return shown;
}

export function html(scene: Scene, attributes: Attributes, viewer: InkhullViewer): string {
  const escaped = (text: string): string => text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const all = [['src', encodeURIComponent(fileName(scene))], ['alt', scene.alt], ...asShown(attributes, viewer)];
  const written = all.map(([name, value]) => (value ? `${name}="${escaped(value)}"` : name));
  return `<script type="module" src="dist/viewer.js"></script>\n<inkhull-viewer ${written.join(' ')}></inkhull-viewer>`;
}

export function commandLine(scene: Scene, attributes: Attributes, viewer: InkhullViewer): string {
  const quoted = (word: string): string => (/^[\w%+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const path = (name: string): string => quoted(name.replace(/^-/, './-'));
  const flags = [...asShown(attributes, viewer)].flatMap(([name, value]): [string, string][] => {
    if (PART_ATTRIBUTES.includes(name)) return value.split(',').map((node) => [name, decodeURIComponent(node)]);
    return ELEMENT_ONLY.includes(name) ? [] : [[name, value]];
  });
  flags.push(['size', `${viewer.clientWidth}x${viewer.clientHeight}`]);
  const words = flags.map(([name, value]) =>
    value ? `--${name}${value.startsWith('-') ? '=' : ' '}${quoted(value)}` : `--${name}`,
  );
  return ['inkhull render', path(fileName(scene)), '-o', path(pictureName(scene)), ...words].join(' ');
}
