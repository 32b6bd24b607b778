import type { Texture } from './scene.ts';

/** A point on a surface, in metres, and how much a texture brightens it. */
export class Texel {
  u = 0.5;
  v = 0.5;
  gain = 0.5;
}

/** 256 by 256 fixed values from -1 to 1, with no pattern. */
const LATTICE = Float32Array.from({ length: 1 << 16 }, (_, index) => {
  const mixed = Math.imul(index ^ (index >>> 7), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) / 2 ** 31;
});

/** Layers of smooth noise: lattice cells a metre along u and along v, and how much the layer counts. */
const LAYERS: Record<Texture, Float64Array> = {
  wood: Float64Array.of(4, 45, 0.07, 14, 260, 0.07),
  speckle: Float64Array.of(7, 7, 0.025, 230, 230, 0.11),
  mottle: Float64Array.of(22, 22, 0.03),
};

const PLAIN = new Float64Array(0);

export function layersOf(texture: Texture | undefined): Float64Array {
  return texture ? LAYERS[texture] : PLAIN;
}

/** Sets the texel's gain from its place. */
export function paint(texel: Texel, layers: Float64Array): void {
  let gain = 1;
  for (let i = 0; i < layers.length; i += 3) {
    const u = texel.u * layers[i];
    const v = texel.v * layers[i + 1];
    const across = u - Math.floor(u);
    const down = v - Math.floor(v);
    const left = Math.floor(u) & 255;
    const right = (left + 1) & 255;
    const top = (Math.floor(v) & 255) << 8;
    const bottom = (top + 256) & 0xffff;
    const upper = LATTICE[top + left] + across * (LATTICE[top + right] - LATTICE[top + left]);
    const lower = LATTICE[bottom + left] + across * (LATTICE[bottom + right] - LATTICE[bottom + left]);
    gain += layers[i + 2] * (upper + down * (lower - upper));
  }
  texel.gain = gain;
}
