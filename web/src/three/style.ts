import type { Color, ColorRepresentation } from 'three';
import type { StyleOptions } from '../style.js';

/** Style options, in which a colour may also be a `Color` or a number such as `0xff8800`. */
export type OutlineStyle = {
  [Name in keyof StyleOptions]: Name extends `${string}${'color' | 'Color'}` ? ColorRepresentation : StyleOptions[Name];
};

/** The options that have a value, as `style::parse` reads them. */
export function asText(style: OutlineStyle): string {
  if (typeof style !== 'object' || style === null) {
    throw new TypeError("inkhull: a style is an object, such as { width: 3, color: 'orange' }");
  }
  const given = Object.entries(style).filter(([, value]) => value !== undefined);
  const pairs = given.flatMap(([name, value]) => {
    const hex = (value as Color | null)?.isColor ? (value as Color).getHex() : value;
    const isHex = /color$/i.test(name) && typeof hex === 'number' && hex >= 0 && hex <= 0xffffff;
    return [name, isHex ? `#${hex.toString(16).padStart(6, '0')}` : String(value)];
  });
  return pairs.map((text) => `${text.replaceAll('\0', '\\0')}\0`).join('');
}
