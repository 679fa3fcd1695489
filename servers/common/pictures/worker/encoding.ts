import sharp, { type Sharp } from 'sharp';
import { ToolError } from '../../../../sdk/authoring.js';
import { type Picture, type PictureFormat, type Region, type Size, sizeText, type Viewable } from '../pictures.js';
import { upright } from './decoding.js';

/** Vision models scale larger pictures down themselves, and some clients refuse them. */
const longestSide = 1568;
/** As base64, this stays within the 1 MB that some clients allow a whole result. */
const mostBytes = 700_000;
const shrinkStep = 0.8;

export async function encode(image: Sharp, format: PictureFormat): Promise<Picture> {
  const ready = format === 'jpeg' ? image.flatten({ background: 'white' }) : image;
  const { data, info } = await ready
    .toFormat(format, format === 'png' ? {} : { quality: 88 })
    .toBuffer({ resolveWithObject: true });
  return { data, mediaType: `image/${format}`, width: info.width, height: info.height };
}

/** Upright and without EXIF, which can hold a position. A small PNG or JPEG with none passes byte for byte. */
export async function fitForViewing(bytes: Uint8Array, region?: Region): Promise<Viewable> {
  const { format, autoOrient: original, exif, xmp, space } = await upright(bytes).metadata();
  const isSmall = bytes.length <= mostBytes && Math.max(original.width, original.height) <= longestSide;
  const isPlain = (format === 'png' || format === 'jpeg') && !exif && !xmp && space !== 'cmyk';
  if (isSmall && isPlain && !region && (await isIntact(bytes)))
    return { ...original, data: bytes, mediaType: `image/${format}`, original };

  const area = region && clipped(region, original);
  const scaled = (side: number): Sharp => {
    const image = area ? upright(bytes).extract({ ...area, left: area.x, top: area.y }) : upright(bytes);
    return image.resize(side, side, { fit: 'inside', withoutEnlargement: true });
  };
  let picture = await encode(scaled(longestSide), format === 'jpeg' ? 'jpeg' : 'png');
  for (let side = longestSide; picture.data.length > mostBytes; side = Math.floor(side * shrinkStep))
    picture = await encode(scaled(side), 'jpeg');
  return { ...picture, original };
}

/** A client fails its whole request on a damaged image. */
function isIntact(bytes: Uint8Array): Promise<boolean> {
  return sharp(bytes)
    .raw()
    .toBuffer()
    .then(
      () => true,
      () => false,
    );
}

function clipped(region: Region, whole: Size): Region {
  const width = Math.min(region.width, whole.width - region.x);
  const height = Math.min(region.height, whole.height - region.y);
  if (width < 1 || height < 1)
    throw new ToolError(`The region lies outside the image, which is ${sizeText(whole)}.`, 'invalid');
  return { ...region, width, height };
}
