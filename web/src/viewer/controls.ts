// Passes the mouse, touch and keys on to the orbit control, which is in Rust.

import type { View } from './engine.js';

/** Runs an input on the view, if there is one to control, and says whether the camera moved. */
type Steer = (input: (view: View) => boolean) => boolean;

/** For a wheel's pixels, lines and pages. */
const UNITS_PER_NOTCH = [100, 3, 1];
/** A pinch on a touchpad arrives as a wheel with Ctrl, in much smaller steps. */
const PINCH_GAIN = 8;

export function listenForInput(element: HTMLElement, steer: Steer): void {
  const placeOf = ({ clientX, clientY }: PointerEvent): [number, number] => {
    const { left, top, height } = element.getBoundingClientRect();
    return [(clientX - left) / height, (clientY - top) / height];
  };
  element.addEventListener('pointerdown', (event) => {
    steer((view) => {
      if (event.isTrusted) element.setPointerCapture(event.pointerId);
      return view.press(event.pointerId, ...placeOf(event), event.button !== 0 || event.shiftKey);
    });
  });
  element.addEventListener('pointermove', (event) => {
    if (event.buttons) steer((view) => view.drag(event.pointerId, ...placeOf(event)));
  });
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    element.addEventListener(type, (event) => steer((view) => view.release(event.pointerId)));
  }
  element.addEventListener('dblclick', () => steer((view) => view.key('Home', false)));
  element.addEventListener('contextmenu', (event) => {
    steer(() => {
      event.preventDefault();
      return false;
    });
  });
  element.addEventListener(
    'wheel',
    (event) => {
      if (element.hasAttribute('no-wheel') && !event.ctrlKey) return;
      const notches = (-event.deltaY * (event.ctrlKey ? PINCH_GAIN : 1)) / (UNITS_PER_NOTCH[event.deltaMode] ?? 1);
      if (steer((view) => view.scroll(notches))) event.preventDefault();
    },
    { passive: false },
  );
  element.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    steer((view) => {
      const hasMoved = view.key(event.key, event.shiftKey);
      // An arrow that is held past the pole must not start to scroll the page.
      if (hasMoved || event.key.startsWith('Arrow')) event.preventDefault();
      return hasMoved;
    });
  });
}
