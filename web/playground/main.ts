// The playground: a scene and a set of attributes, which every part of the page shows.

import type { InkhullViewer } from '../src/viewer/index.js';
import { byId, choices, make, saveAs } from './dom.js';
import { offerExports } from './exports.js';
import { type Attributes, FIELDS } from './fields.js';
import { type Files, modelsAmong, onDrop, onPick } from './files.js';
import { buildPanel } from './panel.js';
import { addRule, PART_ATTRIBUTES, showParts, showSelected } from './parts.js';
import { COMPARED, DRAW_ORDERS, EXAMPLES, SAMPLES, type Scene } from './scenes.js';
import { commandLine, html, pictureName } from './snippets.js';
import { Stage } from './stage.js';
import { showStats } from './stats.js';

const SAVED_PIXEL_RATIO = 2;
/** These mean nothing to another model. */
const OF_ONE_MODEL = ['clip', 'autoplay', 'parts', ...PART_ATTRIBUTES];
const LANGUAGES = { html, commandLine };

await customElements.whenDefined('inkhull-viewer');

let scene: Scene = SAMPLES.tugboat;
let attributes: Attributes = new Map();
let language: keyof typeof LANGUAGES = 'html';

const input = (id: string): HTMLInputElement => byId(id);
const [spin, compare, play, time] = [input('spin'), input('compare'), input('play'), input('time')];
const [models, clips] = [byId<HTMLSelectElement>('models'), byId<HTMLSelectElement>('clips')];

// Taking hold of the model stops it where the user wants it.
const stage = new Stage(
  byId('viewers'),
  () => (attributes.has('auto-rotate') ? set('auto-rotate', undefined) : showCode()),
  () => showSelected(viewer.selectedPart),
);
const viewer: InkhullViewer = stage.first;
const showPanel = buildPanel(byId('controls'), (name, value) => {
  if (name === 'method') compare.checked = false;
  if (name === 'preset') for (const field of FIELDS) if (field.presets) attributes.delete(field.attribute);
  if (name === 'view') attributes.delete('auto-rotate');
  set(name, value);
});
const sampleLabels = Object.fromEntries(Object.entries(SAMPLES).map(([key, { label }]) => [key, label]));
const tickSample = choices(byId('samples'), 'radio', sampleLabels, (key) => openSample(key as keyof typeof SAMPLES));
const tickDrawOrder = choices(byId('draw-order'), 'radio', DRAW_ORDERS, (method) => set('method', method));
const tickLanguage = choices(byId('languages'), 'radio', { html: 'HTML', commandLine: 'Command line' }, (key) => {
  language = key as keyof typeof LANGUAGES;
  showCode();
});

function set(name: string, value: string | undefined): void {
  if (value === undefined) attributes.delete(name);
  else attributes.set(name, value);
  // A warning about an attribute starts with its name.
  forgetWarnings(`${name} `);
  show();
}

function show(): void {
  stage.show(scene, attributes, compare.checked ? COMPARED : []);
  showPanel(attributes);
  tickDrawOrder([attributes.get('method')]);
  byId('draw-order').hidden = scene !== SAMPLES.article || compare.checked;
  spin.checked = attributes.has('auto-rotate');
  play.checked = attributes.has('autoplay');
  showSelected(viewer.loaded ? viewer.selectedPart : undefined);
  showCode();
}

function showCode(): void {
  byId('code').textContent = LANGUAGES[language](scene, attributes, viewer);
  byId('copy').textContent = 'Copy';
}

function warn(message: string): void {
  byId('warnings').append(make('li', {}, message));
}

function forgetWarnings(start: string): void {
  for (const item of [...byId('warnings').children]) if (item.textContent?.startsWith(start)) item.remove();
}

function open(next: Scene): void {
  const backend = attributes.get('backend');
  scene = next;
  attributes = new Map(Object.entries(scene.attributes));
  if (backend) attributes.set('backend', backend);
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) attributes.delete('auto-rotate');
  compare.checked = scene.isCompared ?? false;
  byId('about').textContent = scene.about;
  byId('warnings').replaceChildren();
  Object.assign(byId('sample-file'), scene.files ? { hidden: true } : { hidden: false, href: scene.src });
  show();
  showModel();
}

/** Lists the clips and the parts of the model on show, if there is one. */
function showModel(): void {
  const { clips: names, nodes } = viewer.loaded ? viewer : { clips: [], nodes: [] };
  clips.replaceChildren(new Option('Rest pose', ''), ...names.map((clip) => new Option(clip, clip)));
  clips.value = attributes.get('clip') ?? '';
  byId('playback').hidden = names.length === 0;
  showParts(nodes, attributes, () => {
    for (const start of ['nothing is left', 'parts ']) forgetWarnings(start);
    show();
  });
  showCode();
}

function openSample(key: keyof typeof SAMPLES): void {
  tickSample([key]);
  models.hidden = true;
  open(SAMPLES[key]);
}

function openFiles(files: Files): void {
  const paths = modelsAmong(files);
  if (paths.length === 0) {
    warn('That folder has no files in it.');
    return;
  }
  const openChosen = (): void => {
    const src = models.value;
    // The user's line carries over to their next model; a sample's does not.
    const kept = scene.files ? [...attributes].filter(([name]) => !OF_ONE_MODEL.includes(name)) : [];
    const about = `${src} is shown from your device. Nothing is uploaded.`;
    open({ label: src, about, alt: src, src, files, attributes: Object.fromEntries(kept) });
  };
  tickSample([]);
  models.replaceChildren(...paths.map((path) => new Option(path, path)));
  Object.assign(models, { hidden: paths.length < 2, onchange: openChosen });
  openChosen();
}

viewer.addEventListener('warning', ({ detail }) => warn(detail));
viewer.addEventListener('load', showModel);
viewer.addEventListener('frame', () => Object.assign(time, { max: viewer.duration, value: viewer.currentTime }));
new ResizeObserver(showCode).observe(viewer);
showStats(viewer, byId('stats'));

/** Shows the chosen clip, or the first where the rest pose will not do. */
function setClip(isPlaying: boolean, needsClip: boolean): void {
  if (needsClip && !clips.value) clips.selectedIndex = 1;
  if (clips.value) attributes.set('clip', clips.value);
  else attributes.delete('clip');
  set('autoplay', isPlaying ? '' : undefined);
  // The user has asked for this motion, whatever they prefer otherwise.
  if (isPlaying) stage.each((each) => each.play());
}

play.onchange = () => setClip(play.checked, true);
clips.onchange = () => setClip(clips.value !== '', false);
time.oninput = () => {
  const timeS = time.valueAsNumber;
  setClip(false, true);
  viewer.currentTime = timeS;
  showCode();
};
spin.onchange = () => set('auto-rotate', spin.checked ? '' : undefined);
compare.onchange = show;
byId('style-picked').onclick = () => {
  const name = viewer.selectedPart ?? '';
  // The selection's own line would cover the new one.
  stage.each((each) => Object.assign(each, { selectedPart: undefined }));
  addRule(name);
};
byId('reset').onclick = () => {
  viewer.orbit = {};
  showCode();
};
byId('copy').onclick = async () => {
  try {
    await navigator.clipboard.writeText(byId('code').textContent ?? '');
    byId('copy').textContent = 'Copied';
  } catch {
    // A page that is not served securely has no clipboard.
    getSelection()?.selectAllChildren(byId('code'));
  }
};
byId('download').onclick = async () => {
  try {
    saveAs(pictureName(scene), await viewer.toBlob({ pixelRatio: SAVED_PIXEL_RATIO }));
  } catch (error) {
    warn((error as Error).message);
  }
};
offerExports(viewer, warn);
onPick(input('pick-files'), openFiles);
onPick(input('pick-folder'), openFiles);
onDrop(byId('drop-hint'), openFiles);
byId('examples').append(...Object.entries(EXAMPLES).map(([label, href]) => make('a', { href }, label)));
tickLanguage([language]);
openSample('tugboat');
