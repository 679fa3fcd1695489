import sharp from 'sharp';

/** A seeded scene of overlapping shapes, 480 by 360. All scenes share one sky, so that they are not trivially apart. */
export function scene(seed) {
  let state = seed * 7919 + 13;
  const random = (most) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % most;
  };
  const shapes = Array.from({ length: 25 }, () => {
    const [x, y, fill] = [random(480), random(360), `rgb(${random(256)},${random(256)},${random(256)})`];
    return random(2)
      ? `<circle cx="${x}" cy="${y}" r="${10 + random(50)}" fill="${fill}"/>`
      : `<rect x="${x}" y="${y}" width="${20 + random(110)}" height="${20 + random(80)}" fill="${fill}"/>`;
  });
  const ground = '<rect width="480" height="360" fill="#8cf"/><rect y="220" width="480" height="140" fill="#473"/>';
  return sharp(
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="480" height="360">${ground}${shapes.join('')}</svg>`),
  );
}

export function plain(width, height, background = 'red') {
  return sharp({ create: { width, height, channels: 3, background } });
}
