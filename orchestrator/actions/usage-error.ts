/** Wrong usage, for which a command exits with status 2. */
export class UsageError extends Error {}
