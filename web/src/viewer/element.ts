import { type Backend, ElementWithAttributes } from './attributes.js';
import { listenForInput } from './controls.js';
import { type Engine, engineFor, type View } from './engine.js';
import { Painter } from './painter.js';
import { listenForPicks, partOf, SELECTED } from './picking.js';
import { read } from './read.js';
import { Rehearsal } from './rehearsal.js';
import { Shadow } from './shadow.js';
import { fromFiles, fromUrl, type Source } from './source.js';
import type { Camera, Orbit, SnapshotOptions, ViewerEventMap } from './types.js';

const LAZY_MARGIN = '50%';

/** `<inkhull-viewer>`: an outlined 3D model, which the user can turn. */
export class InkhullViewer extends ElementWithAttributes {
  readonly #shadow = new Shadow(this);
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #files: ReadonlyMap<string, Blob> | undefined;
  #painter: Painter | undefined;
  /** The latest load, from when it starts until the element is removed. */
  #load: AbortController | undefined;
  #isLoading = false;
  /** Whether attributes have changed while the device was starting. */
  #hasMissedSettings = false;
  #needs: 'load' | 'settings' | undefined;
  /** What `play()` or `pause()` asked for, which outranks `autoplay`. */
  #wantsPlay: boolean | undefined;
  #warned: string[] = [];

  constructor() {
    super();
    listenForInput(this, (input) => this.#steer(input));
    listenForPicks(this, (which, change) => this.#mark(which, change));
  }

  /** Files by their paths. While this is set, `src` and its side files are found here, and nothing is fetched. */
  get files(): ReadonlyMap<string, Blob> | undefined {
    return this.#files;
  }

  set files(files: ReadonlyMap<string, Blob> | undefined) {
    if (files !== this.#files) this.#need('load');
    this.#files = files;
  }

  /** Whether the model of the present `src` is on show. */
  get loaded(): boolean {
    return this.#painter !== undefined && !this.#isLoading && this.#needs !== 'load';
  }

  /** The back end that draws the model on show. */
  get activeBackend(): Backend | undefined {
    return this.#painter?.engine.backend;
  }

  /** The model's triangles, as drawn. */
  get triangleCount(): number {
    return this.#view?.triangleCount() ?? 0;
  }

  /** The model's clips, as `clip` takes them. */
  get clips(): string[] {
    return this.#view?.clips() ?? [];
  }

  /** The names of the model's nodes and objects, for `hide`, `only`, `parts` and `selectedPart`. */
  get nodes(): string[] {
    return this.#view?.nodes() ?? [];
  }

  /** The name of the selected part. It can be set once a model is drawn, with or without `pickable`. */
  get selectedPart(): string | undefined {
    return this.#view?.markName(SELECTED);
  }

  set selectedPart(name: string | undefined) {
    if (this.#view?.markNamed(SELECTED, name)) this.#painter?.invalidate();
  }

  /** The length of the clip, in seconds. */
  get duration(): number {
    return this.#view?.duration() ?? 0;
  }

  /** The time in the clip, in seconds. It runs while the clip plays. */
  get currentTime(): number {
    return this.#view?.time() ?? 0;
  }

  set currentTime(timeS: number) {
    this.#view?.seek(timeS);
    this.#painter?.invalidate();
  }

  /** Whether the clip is held still. */
  get paused(): boolean {
    return !(this.#wantsPlay ?? (this.autoplay && !this.#reducedMotion.matches));
  }

  /** Plays the clip, or else the first, in a loop. */
  play(): void {
    this.#wantsPlay = true;
    this.#need('settings');
  }

  /** Holds the clip where it is. */
  pause(): void {
    this.#wantsPlay = false;
    this.#need('settings');
  }

  /** Where the camera is, once a model is drawn. */
  get camera(): Camera | undefined {
    const [azimuthDeg, elevationDeg = 0, fovDeg = 0, ...points] = this.#view?.camera() ?? [];
    const [eye, target] = [points.slice(0, 3), points.slice(3)] as [Camera['eye'], Camera['eye']];
    return azimuthDeg === undefined ? undefined : { azimuthDeg, elevationDeg, fovDeg, eye, target };
  }

  /** How far the camera has been moved. It can be set once a model is drawn; `{}` undoes every move. */
  get orbit(): Orbit {
    const [azimuthDeg = 0, elevationDeg = 0, zoom = 1, x = 0, y = 0, z = 0] = this.#view?.moves() ?? [];
    return { azimuthDeg, elevationDeg, zoom, pan: [x, y, z] };
  }

  set orbit({ azimuthDeg = 0, elevationDeg = 0, zoom = 1, pan = [0, 0, 0] }: Partial<Orbit>) {
    this.#view?.setMoves(Float64Array.of(azimuthDeg, elevationDeg, zoom, ...pan));
    this.#painter?.invalidate();
  }

  /** The picture as an image file. It is rejected while no model is on show. */
  async toBlob(options: SnapshotOptions = {}): Promise<Blob> {
    if (!this.#view || !this.#painter) throw new Error('there is no model to take a picture of; wait for `load`');
    return this.#painter.snapshot(options);
  }

  declare addEventListener: {
    <Type extends keyof ViewerEventMap>(
      type: Type,
      listener: (this: InkhullViewer, event: ViewerEventMap[Type]) => unknown,
      options?: boolean | AddEventListenerOptions,
    ): void;
    (type: string, listener: EventListenerOrEventListenerObject, options?: boolean | AddEventListenerOptions): void;
  };

  /** @internal */
  connectedCallback(): void {
    // A property that was set before the element was defined hides its accessor.
    for (const [name, value] of Object.entries(this)) {
      if (name in InkhullViewer.prototype && Reflect.deleteProperty(this, name)) Reflect.set(this, name, value);
    }
    this.#reducedMotion.onchange = () => this.#need('settings');
    this.#need(this.#load ? 'settings' : 'load');
  }

  /** @internal */
  disconnectedCallback(): void {
    // An element that is only being moved keeps its model.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#reducedMotion.onchange = null;
      this.#load?.abort();
      this.#load = undefined;
      this.#clear('');
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === 'autoplay') this.#wantsPlay = undefined;
    // As with an image, setting `src` again tries again.
    if (old === value && (name !== 'src' || this.#painter || this.#isLoading)) return;
    const reloads = name === 'src' || name === 'backend' || (name === 'loading' && this.#isLoading);
    this.#need(reloads ? 'load' : 'settings');
  }

  /** The view, with the attributes as they are now. */
  get #view(): View | undefined {
    if (this.#needs === 'settings') this.#update();
    return this.#painter?.view;
  }

  /** Each name, followed by its value. */
  get #attributeList(): string[] {
    return [...this.attributes].flatMap(({ name, value }) => [name, value]);
  }

  /** Changes that are made together are applied together. */
  #need(what: 'load' | 'settings'): void {
    if (this.#needs !== 'load') this.#needs = what;
    queueMicrotask(() => this.#update());
  }

  #update(): void {
    const needs = this.#needs;
    this.#needs = undefined;
    if (!needs || !this.isConnected) return;
    this.#shadow.describe(this.alt, !this.noControls, Boolean(this.pickable));
    if (needs === 'load') this.#startLoad();
    else if (this.#isLoading) this.#hasMissedSettings = true;
    else this.#configure();
  }

  #configure(): void {
    if (!this.#painter) return;
    this.#hasMissedSettings = false;
    const isSpinning = Boolean(this.autoRotate) && !this.#reducedMotion.matches;
    const { view } = this.#painter;
    const warnings = [...view.warnings(), ...view.configure(this.#attributeList, isSpinning, !this.paused)];
    this.#painter.invalidate();
    const fresh = warnings.filter((warning) => !this.#warned.includes(warning));
    this.#warned = warnings;
    for (const detail of fresh) {
      const isUnhandled = this.dispatchEvent(new CustomEvent('warning', { detail, cancelable: true }));
      if (isUnhandled) console.warn(`<inkhull-viewer>: ${detail}`);
    }
  }

  async #startLoad(): Promise<void> {
    this.#load?.abort();
    this.#load = new AbortController();
    const { signal } = this.#load;
    const src = this.src;
    if (!src) return this.#clear('');
    this.#isLoading = true;
    this.#shadow.showMessage('');
    let rehearsal: Rehearsal | undefined;
    try {
      if (this.loading === 'lazy') await this.#nearScreen(signal);
      this.#shadow.showProgress('unknown');
      const starting = engineFor(this.backend);
      // Its failure is met where it is awaited, unless the download has failed first.
      starting.catch(() => undefined);
      if (!this.#painter) rehearsal = new Rehearsal(starting, this.#attributeList);
      const arriving = this.#source(src, signal);
      const view = await read(src, arriving, starting, signal);
      const [engine, source] = [await starting, await arriving];
      if (signal.aborted) return view.free();
      await this.#show(engine, view, rehearsal).catch((cause: Error) => {
        throw new Error(`cannot draw ${JSON.stringify(source.name)}: ${cause.message}`, { cause });
      });
      if (signal.aborted || !this.#painter) return;
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
      return;
    } finally {
      rehearsal?.end();
    }
    this.#isLoading = false;
    this.#shadow.showProgress(undefined);
    this.#shadow.showPoster(false);
    if (this.#hasMissedSettings) this.#configure();
    this.dispatchEvent(new Event('load'));
  }

  #nearScreen(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const observer = new IntersectionObserver(
        (entries) => entries.some((entry) => entry.isIntersecting) && resolve(observer.disconnect()),
        { rootMargin: LAZY_MARGIN },
      );
      observer.observe(this);
      signal.addEventListener('abort', () => observer.disconnect());
    });
  }

  async #source(src: string, signal: AbortSignal): Promise<Source> {
    if (this.#files) return fromFiles(src, this.#files);
    return fromUrl(src, signal, (loaded, total) => {
      if (signal.aborted) return;
      this.#shadow.showProgress(total ? loaded / total : 'unknown');
      this.dispatchEvent(new ProgressEvent('progress', { loaded, total, lengthComputable: total !== undefined }));
    });
  }

  #show(engine: Engine, view: View, rehearsal: Rehearsal | undefined): Promise<void> {
    if (this.#painter?.engine === engine) {
      this.#painter.view = view;
    } else {
      this.#painter?.dispose();
      this.#painter = new Painter(engine, view, this.#shadow.stage, rehearsal, {
        onFrame: (mainThreadMs) => this.dispatchEvent(new CustomEvent('frame', { detail: { mainThreadMs } })),
        onError: (error) => (this.#isLoading ? this.#dropModel() : this.#fail(error)),
      });
    }
    this.#warned = [];
    this.#configure();
    return this.#painter.paintOnce();
  }

  #steer(input: (view: View) => boolean): boolean {
    const view = this.noControls ? undefined : this.#view;
    const hasMoved = view !== undefined && input(view);
    if (hasMoved) {
      this.#painter?.invalidate();
      this.dispatchEvent(new Event('camera-change'));
    }
    this.#painter?.resume();
    return hasMoved;
  }

  #mark(which: number, change: (view: View) => boolean): boolean {
    const view = this.pickable ? this.#view : undefined;
    if (!view || !change(view)) return false;
    this.#painter?.invalidate();
    const detail = partOf(view, which);
    if (which === SELECTED) this.#shadow.announce(detail ? detail.name || 'A part with no name' : 'Nothing selected');
    this.dispatchEvent(new CustomEvent(which === SELECTED ? 'part-select' : 'part-hover', { detail }));
    return true;
  }

  #fail(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.#clear(message);
    this.dispatchEvent(new ErrorEvent('error', { message, error }));
  }

  #clear(message: string): void {
    this.#dropModel();
    this.#isLoading = false;
    this.#shadow.showProgress(undefined);
    this.#shadow.showPoster(true);
    this.#shadow.showMessage(message);
  }

  #dropModel(): void {
    this.#painter?.dispose();
    this.#painter = undefined;
  }
}
