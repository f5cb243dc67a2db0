// The list of a model's nodes, which sets `hide` or `only`; and the rules that give parts their own styles.

import { byId, choices } from './dom.js';
import type { Attributes } from './fields.js';

const MODES = { hide: 'Hide', only: 'Show alone' };
/** More would stall the page, and nobody could find one among them. */
const MAX_LISTED = 300;

/** The attributes whose values are lists of nodes. */
export const PART_ATTRIBUTES: string[] = Object.keys(MODES);

/** Only what the element would misread is escaped, so that the HTML stays readable. */
const escaped = (name: string): string => name.replace(/[%,]|^\s|\s$/g, encodeURIComponent);

const ruleFor = (name = 'Door'): string => `${name} { color: crimson; width: 6 }`;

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

  const rules = byId<HTMLTextAreaElement>('part-rules');
  const writeRules = (): void => {
    if (rules.value.trim()) attributes.set('parts', rules.value.trim().replace(/\s*\n\s*/g, ' '));
    else attributes.delete('parts');
    onChange();
  };
  Object.assign(rules, {
    value: attributes.get('parts') ?? '',
    placeholder: ruleFor(nodes.at(-1)),
    onchange: writeRules,
  });
}

/** Adds a rule for a part, for the user to edit. */
export function addRule(name: string): void {
  const rules = byId<HTMLTextAreaElement>('part-rules');
  rules.value = `${rules.value.trim()}\n${ruleFor(name)}`.trim();
  rules.dispatchEvent(new Event('change'));
  rules.focus();
}

/** Names the selected part, if there is one. */
export function showSelected(name: string | undefined): void {
  byId('picked').hidden = name === undefined;
  byId('picked-name').textContent = name || 'No name';
  // A rule cannot say a name that has a closing brace.
  byId<HTMLButtonElement>('style-picked').disabled = !name || name.includes('}') || Boolean(byId('parts').hidden);
}
