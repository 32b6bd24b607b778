import { handGraphs, handWeightFiles } from './hand-models.ts';

/** A file as its publisher gives it out. */
export interface WeightFile {
  /** Pinned to a revision, so that its content never changes. */
  readonly url: string;
  /** Where `url` is a tarball: the file's path inside it, such as `package/model.tflite`. */
  readonly member?: string;
  /** Of the file itself, not of a tarball around it. So is `bytes`. */
  readonly sha256: string;
  readonly bytes: number;
  /** An SPDX identifier. */
  readonly licence: string;
}

/** Keyed by the file's name in the models folder, which is also the name that graphs know it by. */
export const weightFiles = {
  'sam2.1-hiera-tiny.safetensors': {
    url: 'https://huggingface.co/facebook/sam2.1-hiera-tiny/resolve/de431c4043854a71d8101e17995dfe596bf101a5/model.safetensors',
    sha256: '48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7',
    bytes: 155_908_064,
    licence: 'Apache-2.0',
  },
  'dinov2-small.safetensors': {
    url: 'https://huggingface.co/facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors',
    sha256: 'ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1',
    bytes: 88_249_960,
    licence: 'Apache-2.0',
  },
  ...handWeightFiles,
} as const satisfies Record<string, WeightFile>;

export type WeightFileName = keyof typeof weightFiles;

/** The weight file that each `graphs/NAME.onnx` reads. */
export const graphs = {
  'sam2-encoder': 'sam2.1-hiera-tiny.safetensors',
  'sam2-decoder': 'sam2.1-hiera-tiny.safetensors',
  'sam2-mask-prompt': 'sam2.1-hiera-tiny.safetensors',
  'sam2-memory-encoder': 'sam2.1-hiera-tiny.safetensors',
  'sam2-memory-attention': 'sam2.1-hiera-tiny.safetensors',
  ...handGraphs,
} as const satisfies Record<string, WeightFileName>;

export type GraphName = keyof typeof graphs;
