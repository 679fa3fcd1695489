/** How a document comes to name someone. `named` is a mention in its text and no more. */
export const roles = ['sender', 'recipient', 'author', 'editor', 'commenter', 'party', 'named'] as const;

export type Role = (typeof roles)[number];
