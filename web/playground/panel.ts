// Builds the panel from the table of fields. Values stay text: the element says if one is wrong.

import { choices, make } from './dom.js';
import { type Attributes, FIELDS, type Field, standardOf } from './fields.js';

/** An input, and a way to show a value in it. */
type Control = [HTMLElement, (value: string) => void];

/** Returns a function that shows attributes in the controls. */
export function buildPanel(
  panel: HTMLElement,
  onChange: (attribute: string, value: string | undefined) => void,
): (attributes: Attributes) => void {
  const sections = new Map(FIELDS.map(({ section }) => [section, make('section', {}, make('h2', {}, section))]));
  panel.append(...sections.values());
  const rows = FIELDS.map((field) => {
    let standard = field.standard;
    const [input, show] = controlOf(field, (value) => {
      const isStandard = value === standard || value.trim() === '';
      onChange(field.attribute, isStandard ? undefined : field.kind === 'flag' ? '' : value);
    });
    const note = make('small');
    const row = make('div', { className: 'row' }, make('span', {}, field.label), input, note);
    row.dataset.attribute = field.attribute;
    sections.get(field.section)?.append(row);
    return (attributes: Attributes): void => {
      standard = standardOf(field, attributes);
      const value = attributes.get(field.attribute) ?? standard;
      show(value);
      note.textContent = ('notes' in field && field.notes?.[value]) || '';
      row.hidden = !(field.applies?.(attributes) ?? true);
    };
  });
  return (attributes) => {
    for (const show of rows) show(attributes);
  };
}

function controlOf(field: Field, set: (value: string) => void): Control {
  const ariaLabel = field.label;
  const fieldset = make('fieldset', { className: 'choices', id: `field-${field.attribute}`, ariaLabel });
  switch (field.kind) {
    case 'one':
    case 'several': {
      const labels = Object.fromEntries(field.options.map((option) => [option, option]));
      const tick = choices(fieldset, field.kind === 'one' ? 'radio' : 'checkbox', labels, set);
      return [fieldset, (value) => tick(value.split(','))];
    }
    case 'flag': {
      const tick = choices(fieldset, 'radio', { [field.standard]: field.standard, on: field.on }, set);
      return [fieldset, (value) => tick([value || 'on'])];
    }
    case 'slider': {
      const slider = make('input', {
        type: 'range',
        ariaLabel,
        min: `${field.min}`,
        max: `${field.max}`,
        step: `${field.step}`,
      });
      slider.oninput = () => set(slider.value + (field.unit ?? ''));
      return withText(field, slider, set, (value) => {
        slider.value = `${Number.parseFloat(value) || 0}`;
      });
    }
    case 'color': {
      const picker = make('input', { type: 'color', ariaLabel });
      const swatch = make('label', { className: 'swatch' }, picker);
      picker.oninput = () => set(picker.value);
      return withText(field, swatch, set, (value) => swatch.style.setProperty('--swatch', value || 'transparent'));
    }
  }
}

/** Puts a text box beside a quick control, for the values that it cannot reach: other units, or alpha. */
function withText(
  field: Field,
  quick: HTMLElement,
  set: (value: string) => void,
  show: (value: string) => void,
): Control {
  const ariaLabel = `${field.label}, as text`;
  const text = make('input', {
    type: 'text',
    ariaLabel,
    placeholder: field.kind === 'color' ? 'none' : 'same',
    spellcheck: false,
    autocapitalize: 'off',
  });
  text.onchange = () => set(text.value);
  const showBoth = (value: string): void => {
    text.value = value;
    show(value);
  };
  return [make('div', { className: 'pair' }, quick, text), showBoth];
}
