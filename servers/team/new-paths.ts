import * as z from 'zod';

const forbiddenName = /^(|\.\.?|\.git[. ]*|git~\d+)$/i;

/** A path in a workspace or folder that is being filled. Git would act on what is in a `.git`. */
export const newPath = z
  .string()
  .max(500)
  .refine(
    (path) => !/[\p{Cc}\p{Cf}\\:]/u.test(path) && !path.split('/').some((name) => forbiddenName.test(name)),
    'must be a relative path with forward slashes, without .. or .git',
  );
