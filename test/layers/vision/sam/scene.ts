export const RED = [200, 40, 40];
export const BLUE = [40, 70, 190];

export const square = (left, top, side) => ({ left, top, right: left + side, bottom: top + side });

const contains = (box, x, y) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** A grained table with flat blocks on it, each given as a box and a colour. */
export function scene(width, height, ...blocks) {
  const data = new Uint8Array(width * height * 3);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const grain = 6 * Math.sin(y / 3 + Math.sin(x / 40));
      const colour = blocks.findLast(([box]) => contains(box, x, y))?.[1] ?? [190 + grain, 170 + grain, 130 + grain];
      data.set(colour, (y * width + x) * 3);
    }
  }
  return { width, height, data };
}

/** The IoU of a quarter-size mask with a box of the picture. */
export function overlap({ logits, width }, box) {
  let both = 0;
  let either = 0;
  logits.forEach((logit, index) => {
    const inBox = contains(box, (index % width) * 4 + 2, Math.floor(index / width) * 4 + 2);
    if (inBox && logit > 0) both += 1;
    if (inBox || logit > 0) either += 1;
  });
  return both / either;
}
