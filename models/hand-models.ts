/** MediaPipe's hand models, as Google publishes them on npm. */
const handsPackage = {
  url: 'https://registry.npmjs.org/@mediapipe/hands/-/hands-0.4.1675469240.tgz',
  licence: 'Apache-2.0',
} as const;

export const handWeightFiles = {
  // A bundle of several files, the palm detector among them.
  'hands_solution_packed_assets.data': {
    ...handsPackage,
    member: 'package/hands_solution_packed_assets.data',
    sha256: 'bdce7b66bfc5b39ba86a47775c98e0b186fe73f8308c2279f852af4c89ffdf42',
    bytes: 4_326_731,
  },
  'hand_landmark_lite.tflite': {
    ...handsPackage,
    member: 'package/hand_landmark_lite.tflite',
    sha256: 'd7fde8ac11f8ce03f8663775bfc323f4fc9f2a38062b4f4efa142874ef5b2a48',
    bytes: 2_071_408,
  },
} as const;

export const handGraphs = {
  'palm-detector': 'hands_solution_packed_assets.data',
  'hand-landmarks': 'hand_landmark_lite.tflite',
} as const;
