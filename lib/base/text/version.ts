/** Version numbers that come from outside. */

/** The first `MAJOR.MINOR.PATCH` in a program's words, and nothing else of them. */
export function versionIn(text: string): string | null {
  return text.match(/(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,5}(?!\d)/)?.[0] ?? null;
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
