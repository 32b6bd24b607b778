/** An open hand about 100 pixels long, fingers up, with its wrist at the point. */
export const handAt = (x, y) => ({
  score: 0.9,
  landmarks: [
    [x, y],
    ...[-30, -15, 0, 15, 30].flatMap((across) => [45, 65, 85, 100].map((up) => [x + across, y - up])),
  ],
});

/** Its diagonal is 1000 pixels. */
export const size = { width: 800, height: 600 };
