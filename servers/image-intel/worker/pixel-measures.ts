/** Red, green and blue of each cell in turn, from 0 to 255. */
type Colours = Uint8Array | Float32Array;

/** Variance that counts as none, so that two plain images of one colour agree. */
const noiseVariance = 4;

/** Lin's concordance over the three channels: 1 for equal colours, and 0 or less for unrelated ones. */
export function agreement(left: Colours, right: Colours): number {
  const cells = left.length / 3;
  let shared = noiseVariance;
  let total = noiseVariance;
  for (let channel = 0; channel < 3; channel++) {
    let [sumLeft, sumRight, squares, products] = [0, 0, 0, 0];
    for (let at = channel; at < left.length; at += 3) {
      const one = left[at] ?? 0;
      const other = right[at] ?? 0;
      sumLeft += one;
      sumRight += other;
      squares += one * one + other * other;
      products += one * other;
    }
    const byChance = (2 * sumLeft * sumRight) / cells ** 2;
    shared += (2 * products) / cells - byChance;
    total += squares / cells - byChance;
  }
  return shared / total;
}

/** Each cell's brightness, with mean 0 and length 1, so that the `dot` of two patterns is their correlation. */
export function patternOf(colours: Colours): Float32Array {
  const brightness = Float32Array.from({ length: colours.length / 3 }, (_unused, cell) => {
    return 0.3 * (colours[cell * 3] ?? 0) + 0.59 * (colours[cell * 3 + 1] ?? 0) + 0.11 * (colours[cell * 3 + 2] ?? 0);
  });
  const mean = brightness.reduce((sum, value) => sum + value, 0) / brightness.length;
  const centred = brightness.map((value) => value - mean);
  const length = Math.sqrt(dot(centred, centred) + noiseVariance);
  return centred.map((value) => value / length);
}

export function dot(left: Float32Array, right: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += (left[index] ?? 0) * (right[index] ?? 0);
  return sum;
}

/** The part of their colours that two images have in common, wherever in them those stand. */
export function paletteOverlap(left: Uint8Array, right: Uint8Array): number {
  const other = paletteOf(right);
  return paletteOf(left).reduce((sum, share, colour) => sum + Math.min(share, other[colour] ?? 0), 0);
}

/** Four levels of each channel. A value counts towards its two nearest, so a slight shift changes little. */
function paletteOf(pixels: Uint8Array): Float32Array {
  const shares = new Float32Array(4 ** 3);
  for (let at = 0; at < pixels.length; at += 3) {
    for (let corner = 0; corner < 8; corner++) {
      let colour = 0;
      let share = 3 / pixels.length;
      for (let channel = 0; channel < 3; channel++) {
        const level = ((pixels[at + channel] ?? 0) * 3) / 256;
        const isUpper = (corner >> channel) & 1;
        colour = colour * 4 + Math.floor(level) + isUpper;
        share *= isUpper ? level % 1 : 1 - (level % 1);
      }
      shares[colour] = (shares[colour] ?? 0) + share;
    }
  }
  return shares;
}
