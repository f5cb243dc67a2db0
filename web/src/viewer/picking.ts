// Marks the part under the pointer, and selects one by click or key. Rust finds the parts, and outlines them.

import type { View } from './engine.js';
import type { PickedPart } from './types.js';

/** As marks.rs numbers them. */
export const [HOVER, SELECTED] = [0, 1];
/** A press that moves further than this is a drag. */
const CLICK_SLACK_PX = 5;

/** Runs a change to a mark on the view, if its parts can be picked, and reports it if it says that it made one. */
type Mark = (which: number, change: (view: View) => boolean) => boolean;

/** What a mark is on. */
export function partOf(view: View, which: number): PickedPart | null {
  const [name, point] = [view.markName(which), [...view.markPoint(which)]];
  return name === undefined ? null : { name, point: point.length > 0 ? (point as PickedPart['point']) : undefined };
}

export function listenForPicks(element: HTMLElement, mark: Mark): void {
  let [pointer, press]: (MouseEvent | undefined)[] = [];
  let isDue = false;
  const markAt = (which: number, at: MouseEvent | undefined): boolean =>
    mark(which, (view) => {
      if (!at) return view.markNamed(which, undefined);
      const { left, top, width, height } = element.getBoundingClientRect();
      return view.markAt(which, (at.clientX - left) / height, (at.clientY - top) / height, width / height);
    });
  // However fast the pointer reports, there is one search a frame.
  const hover = (at: MouseEvent | undefined): void => {
    if (!(pointer || at)) return;
    pointer = at;
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      markAt(HOVER, pointer);
    });
  };
  element.addEventListener('pointermove', (event) => {
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_SLACK_PX) {
      press = undefined;
    }
    const isDrag = event.buttons && !press;
    hover(element.hasAttribute('pickable') && !isDrag && event.pointerType !== 'touch' ? event : undefined);
  });
  element.addEventListener('pointerleave', () => hover(undefined));
  // The model may move under a pointer that does not.
  element.addEventListener('frame', () => hover(pointer));
  element.addEventListener('pointerdown', (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
  });
  element.addEventListener('pointerup', (event) => {
    if (press) markAt(SELECTED, event);
    press = undefined;
  });
  element.addEventListener('keydown', (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const steps = key === 'Enter' && mark(SELECTED, (view) => view.markNext(SELECTED, shiftKey));
    if (steps || (key === 'Escape' && markAt(SELECTED, undefined))) event.preventDefault();
  });
}
