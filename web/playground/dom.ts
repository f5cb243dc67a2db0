// Text from a model reaches the page only through properties, never as markup.

/** The element with this id. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A new element. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fills a fieldset with labelled options, and returns a function that ticks those with the given values. */
export function choices(
  fieldset: HTMLElement,
  type: 'radio' | 'checkbox',
  labels: Record<string, string>,
  onChange: (ticked: string) => void,
): (values: (string | undefined)[]) => void {
  const name = fieldset.id;
  const inputs = Object.keys(labels).map((value) => make('input', { type, name, value }));
  fieldset.append(...inputs.map((input) => make('label', {}, input, labels[input.value] ?? '')));
  fieldset.onchange = () => onChange(inputs.flatMap((input) => (input.checked ? input.value : [])).join());
  return (values) => {
    for (const input of inputs) input.checked = values.includes(input.value);
  };
}

/** Has the browser save a file. */
export function saveAs(download: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  make('a', { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
