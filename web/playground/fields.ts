// Every control of the panel. A new attribute of the element is one row here.

/** The element's attributes that differ from their defaults. A bare one has an empty value. */
export type Attributes = Map<string, string>;

export type Field = {
  section: string;
  attribute: string;
  label: string;
  /** What the element does without the attribute. */
  standard: string;
  /** The same, under each preset that differs. */
  presets?: Record<string, string>;
  /** The row is hidden unless this holds. */
  applies?: (attributes: Attributes) => boolean;
} & Input;

type Input =
  | { kind: 'one' | 'several'; options: string[]; notes?: Record<string, string> }
  | { kind: 'slider'; min: number; max: number; step: number; unit?: string }
  | { kind: 'color' }
  | { kind: 'flag'; on: string };

/** What each method draws. */
export const METHODS: Record<string, string> = {
  auto: 'The best method for each surface.',
  contour: 'The exact outline, of even width.',
  flood: 'A distance field: it follows cut-outs.',
  hull: 'A shell’s back faces: lines over things behind.',
  halo: 'A shell behind everything: the outside only.',
  rim: 'Ink where the surface turns away.',
  none: 'No outline.',
};

/** What a field is while its attribute is absent. */
export function standardOf(field: Field, attributes: Attributes): string {
  return field.presets?.[attributes.get('preset') ?? ''] ?? field.standard;
}

function draws(kind: string): (attributes: Attributes) => boolean {
  return (attributes) => {
    const lines = FIELDS.find((field) => field.attribute === 'lines') as Field;
    return (attributes.get('lines') ?? standardOf(lines, attributes)).includes(kind);
  };
}

const isRim = (attributes: Attributes): boolean => attributes.get('method') === 'rim';
const PIXELS = { kind: 'slider', min: 0, max: 24, step: 0.5, unit: 'px' } as const;
const VIEWS = ['iso', 'front', 'back', 'left', 'right', 'top', 'bottom'];

// biome-ignore format: one row a line.
export const FIELDS: Field[] = [
  { section: 'Line', attribute: 'preset', label: 'Preset', standard: 'toon', kind: 'one', options: ['toon', 'cad', 'selection'] },
  { section: 'Line', attribute: 'method', label: 'Method', standard: 'auto', kind: 'one', options: Object.keys(METHODS), notes: METHODS },
  { section: 'Line', attribute: 'width', label: 'Width', standard: '3px', ...PIXELS },
  { section: 'Line', attribute: 'rim-threshold', label: 'Rim', standard: '0.3', kind: 'slider', min: 0, max: 1, step: 0.01, applies: isRim },
  { section: 'Line', attribute: 'color', label: 'Colour', standard: 'black', presets: { selection: 'orange' }, kind: 'color' },
  { section: 'Line', attribute: 'lines', label: 'Lines', standard: 'outer,inner', presets: { cad: 'outer,inner,crease', selection: 'outer' }, kind: 'several', options: ['outer', 'inner', 'crease'] },
  { section: 'Line', attribute: 'inner-width', label: 'Inner', standard: '', presets: { cad: '1.5px' }, ...PIXELS, applies: draws('inner') },
  { section: 'Line', attribute: 'crease-width', label: 'Creases', standard: '', presets: { cad: '1.5px' }, ...PIXELS, applies: draws('crease') },
  { section: 'Line', attribute: 'crease-angle', label: 'Angle', standard: '40', kind: 'slider', min: 0, max: 180, step: 1, applies: draws('crease') },
  { section: 'Line', attribute: 'hidden-color', label: 'If hidden', standard: '', presets: { selection: 'orange' }, kind: 'color' },
  { section: 'Line', attribute: 'glow', label: 'Glow', standard: '0px', ...PIXELS, max: 64 },
  { section: 'Picture', attribute: 'shading', label: 'Shading', standard: 'toon', kind: 'one', options: ['toon', 'smooth', 'unlit'] },
  { section: 'Picture', attribute: 'background', label: 'Background', standard: 'transparent', kind: 'color' },
  { section: 'Picture', attribute: 'view', label: 'View', standard: 'default', kind: 'one', options: ['default', ...VIEWS] },
  { section: 'Picture', attribute: 'ortho', label: 'Lens', standard: 'perspective', kind: 'flag', on: 'parallel' },
  { section: 'Picture', attribute: 'up', label: 'Up', standard: 'auto', kind: 'one', options: ['auto', 'y', 'z'] },
  { section: 'Picture', attribute: 'backend', label: 'Draw with', standard: 'auto', kind: 'one', options: ['auto', 'webgpu', 'webgl'] },
];
