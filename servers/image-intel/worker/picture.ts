export const thumbnailSide = 48;

const channels = 3;
const stride = (thumbnailSide + 1) * channels;

/** Left, right, top and bottom, as fractions of a picture. */
export type Frame = readonly [number, number, number, number];

export const wholeFrame: Frame = [0, 1, 0, 1];

/** A thumbnail as a table of running sums, from which the mean colour of any rectangle takes four look-ups. */
export class Picture {
  private readonly sums = new Float64Array(stride * (thumbnailSide + 1));

  constructor(pixels: Uint8Array) {
    const { sums } = this;
    const rowLength = thumbnailSide * channels;
    for (let index = 0; index < pixels.length; index++) {
      const at = (Math.floor(index / rowLength) + 1) * stride + channels + (index % rowLength);
      const before = (sums[at - channels] ?? 0) + (sums[at - stride] ?? 0) - (sums[at - stride - channels] ?? 0);
      sums[at] = before + (pixels[index] ?? 0);
    }
  }

  /** The mean RGB of each cell, where `frame` is cut into `side` by `side` cells. */
  cells([left, right, top, bottom]: Frame, side: number): Float32Array {
    const cellWidth = ((right - left) * thumbnailSide) / side;
    const cellHeight = ((bottom - top) * thumbnailSide) / side;
    const row = (side + 1) * channels;
    const corners = new Float64Array(row * (side + 1));
    for (let y = 0, at = 0; y <= side; y++) {
      for (let x = 0; x <= side; x++, at += channels)
        this.sumsTo(left * thumbnailSide + x * cellWidth, top * thumbnailSide + y * cellHeight, corners, at);
    }
    const cells = new Float32Array(side * side * channels);
    for (let index = 0; index < cells.length; index++) {
      const at = index + Math.floor(index / (side * channels)) * channels;
      const lower = (corners[at + row + channels] ?? 0) - (corners[at + row] ?? 0);
      const upper = (corners[at + channels] ?? 0) - (corners[at] ?? 0);
      cells[index] = (lower - upper) / (cellWidth * cellHeight);
    }
    return cells;
  }

  /** Writes each channel's sum above and left of a point, which may lie inside a pixel. */
  private sumsTo(x: number, y: number, into: Float64Array, offset: number): void {
    const { sums } = this;
    const column = Math.min(Math.floor(x), thumbnailSide - 1);
    const row = Math.min(Math.floor(y), thumbnailSide - 1);
    const across = x - column;
    const down = y - row;
    for (let channel = 0, at = row * stride + column * channels; channel < channels; channel++, at++) {
      const upper = (sums[at] ?? 0) * (1 - across) + (sums[at + channels] ?? 0) * across;
      const lower = (sums[at + stride] ?? 0) * (1 - across) + (sums[at + stride + channels] ?? 0) * across;
      into[offset + channel] = upper * (1 - down) + lower * down;
    }
  }
}
