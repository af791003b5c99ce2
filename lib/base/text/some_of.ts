const MAX_NAMED = 10;

/** Names for a sentence: the first few, and how many more there are. */
export function someOf(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
