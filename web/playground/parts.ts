// The list of a model's nodes, which sets `hide` or `only`.

import { byId, choices } from './dom.js';
import type { Attributes } from './fields.js';

const MODES = { hide: 'Hide', only: 'Show alone' };
/** More would stall the page, and nobody could find one among them. */
const MAX_LISTED = 300;

/** The attributes whose values are lists of nodes. */
export const PART_ATTRIBUTES: string[] = Object.keys(MODES);

/** Only what the element would misread is escaped, so that the HTML stays readable. */
const escaped = (name: string): string => name.replace(/[%,]|^\s|\s$/g, encodeURIComponent);

/** Lists `nodes`, with those ticked that `attributes` name. Each change is made to them, and then reported. */
export function showParts(nodes: string[], attributes: Attributes, onChange: () => void): void {
  let mode = attributes.has('only') ? 'only' : 'hide';
  const write = (nextMode: string, names = attributes.get(mode)): void => {
    attributes.delete(mode);
    mode = nextMode;
    if (names) attributes.set(mode, names);
    onChange();
  };
  const [modes, list] = [byId('part-modes'), byId('part-names')];
  for (const fieldset of [modes, list]) fieldset.replaceChildren();
  const labels = Object.fromEntries(nodes.slice(0, MAX_LISTED).map((name) => [escaped(name), name]));
  choices(modes, 'radio', MODES, write)([mode]);
  choices(list, 'checkbox', labels, (names) => write(mode, names))(attributes.get(mode)?.split(',') ?? []);
  byId('parts').hidden = nodes.length < 2;
}
