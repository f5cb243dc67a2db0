// What is inside the element. It is built with no markup and no style tag, so a strict CSP allows it.

// Canvases get replaced, and a drop or a click that was aimed at the old one would be lost. So the stage takes those.
const CSS = `
:host { display: block; position: relative; width: 100%; aspect-ratio: 4 / 3; contain: content; touch-action: pan-y }
:host([hidden]) { display: none }
:host([no-controls]) { touch-action: auto }
div, canvas { position: absolute; inset: 0; width: 100%; height: 100%; user-select: none; -webkit-user-select: none }
canvas { object-fit: contain; pointer-events: none }
div { outline: none; touch-action: inherit }
:host(:not([no-controls])) div { cursor: grab }
:host(:not([no-controls])) div:active { cursor: grabbing }
span { position: absolute; clip-path: inset(50%) }
div:focus-visible::after { content: ''; position: absolute; inset: 0; border: 2px solid Highlight }
slot:not([hidden]) { position: absolute; inset: 0; display: grid; grid-template: 100% / 100%; place-items: center }
::slotted(img) { width: 100%; height: 100%; object-fit: contain }
progress {
  position: absolute; inset: 0 0 auto; width: 100%; height: 4px; animation: appear 0s 0.3s backwards;
  appearance: none; border: 0; color: #1e90ff; background: none;
}
progress:indeterminate { background: currentColor; opacity: 0.4 }
::-webkit-progress-bar { background: none }
::-webkit-progress-value { background: currentColor }
::-moz-progress-bar { background: currentColor }
@keyframes appear { from { opacity: 0 } }
p {
  position: absolute; inset: 0; margin: auto; box-sizing: border-box; padding: 0.7em 1em; overflow: auto;
  width: fit-content; height: fit-content; max-width: min(92%, 36em); max-height: 92%; border-radius: 6px;
  font: 14px/1.4 system-ui, sans-serif; color: #5c130c; background: #fff1ee;
  white-space: pre-line; overflow-wrap: anywhere;
}`;

const KEYS = 'Arrow keys turn the model, and with Shift they move it. Plus and minus zoom. Home resets the view. ';
const PICK_KEYS = 'Enter selects the next part, and with Shift the one before. Escape selects none.';

let sheet: CSSStyleSheet | undefined;

export class Shadow {
  /** Holds the canvas, takes the focus, and has the size of the picture. */
  readonly stage: HTMLElement = document.createElement('div');
  /** Shows the element's children while there is no model to show. */
  readonly #poster = document.createElement('slot');
  readonly #progress = document.createElement('progress');
  readonly #message = document.createElement('p');
  readonly #status = document.createElement('span');

  constructor(host: HTMLElement) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(CSS);
    }
    const root = host.attachShadow({ mode: 'open', delegatesFocus: true });
    root.adoptedStyleSheets = [sheet];
    root.append(this.stage, this.#poster, this.#progress, this.#message, this.#status);
    Object.assign(this.#status, { role: 'status' });
    Object.assign(this.stage, { role: 'img' });
    Object.assign(this.#progress, { part: 'progress', ariaLabel: 'Loading the model', hidden: true });
    Object.assign(this.#message, { part: 'message', role: 'alert', hidden: true });
  }

  describe(alt: string | undefined, hasControls: boolean, isPickable: boolean): void {
    const keys = (hasControls ? KEYS : '') + (isPickable ? PICK_KEYS : '');
    Object.assign(this.stage, { ariaLabel: alt ?? '3D model', ariaDescription: keys.trim() || null });
    if (keys) this.stage.tabIndex = 0;
    else this.stage.removeAttribute('tabindex');
  }

  /** A share from 0 to 1, `'unknown'`, or `undefined` when nothing is loading. */
  showProgress(share: number | 'unknown' | undefined): void {
    this.#progress.hidden = share === undefined;
    if (typeof share === 'number') this.#progress.value = share;
    else this.#progress.removeAttribute('value');
  }

  /** Only a screen reader tells it. */
  announce(text: string): void {
    this.#status.textContent = text;
  }

  showPoster(isShown: boolean): void {
    this.#poster.hidden = !isShown;
  }

  /** A page that has given a poster has said what its visitors are to see, so the console then gets the message. */
  showMessage(text: string): void {
    const hasPoster = this.#poster.assignedElements().length > 0;
    if (text && hasPoster) console.warn(`<inkhull-viewer>: ${text}`);
    Object.assign(this.#message, { textContent: text, hidden: !text || hasPoster });
  }
}
