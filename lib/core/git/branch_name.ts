import { refusal } from "../refusals.ts";

/**
 * Throws unless a new branch can have `name` beside the `taken` ones. A branch is a file, so it
 * cannot share a name with a folder of branches, in any letter case.
 */
export function requireFreeName(name: string, taken: string[]): void {
  const fold = (text: string) => `${text.normalize("NFC").toLowerCase()}/`;
  const wanted = fold(name);
  if (/^(head\/$|refs\/)/.test(wanted)) throw refusal("branch-taken");
  if (taken.map(fold).some((other) => other.startsWith(wanted) || wanted.startsWith(other))) {
    throw refusal("branch-taken");
  }
}
