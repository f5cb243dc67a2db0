// The Rust core. It is inside the script, so that no bundler or server has to know about it.

import { type InitOutput, initSync } from '../../generated/three.js';
import packed from '../../generated/three_bg.wasm.gz';
import { unpack } from './unpack.js';

export { blended_cutoff, Engine, has_holes } from '../../generated/three.js';

let loading: Promise<void> | undefined;
let core: InitOutput | undefined;

/** Starts the core, once for the page. */
export function load(): Promise<void> {
  loading ??= (async () => {
    core = initSync({ module: await WebAssembly.compile(await unpack(packed)) });
  })();
  return loading;
}

/** The core's memory. */
export function memory(): WebAssembly.Memory {
  if (!core) throw new Error('inkhull: make outlines with `await Outlines.create()`');
  return core.memory;
}

/** A list of numbers on its way to the core, whose memory is kept from frame to frame. */
export class Stream {
  #numbers = new Float64Array(256);
  #length = 0;

  /** Appends one number. */
  push(number: number | boolean): this {
    this.#reserve(1)[this.#length++] = Number(number);
    return this;
  }

  /** Appends the sixteen numbers of a matrix. A loop is quicker for so few than `set` is. */
  append(numbers: ArrayLike<number>, first = 0): this {
    const [all, length] = [this.#reserve(16), this.#length];
    for (let at = 0; at < 16; at++) all[length + at] = numbers[first + at] as number;
    this.#length += 16;
    return this;
  }

  /** Everything so far, valid until more is appended. The stream starts again. */
  take(): Float64Array {
    const numbers = this.#numbers.subarray(0, this.#length);
    this.#length = 0;
    return numbers;
  }

  #reserve(count: number): Float64Array {
    if (this.#length + count > this.#numbers.length) {
      const larger = new Float64Array(2 * (this.#length + count));
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    return this.#numbers;
  }
}
