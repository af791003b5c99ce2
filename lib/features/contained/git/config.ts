/** The private folder's configuration: what shapes the user's commits, and nothing that signs in. */
import { withoutGitCredentials } from "../../../core/sandbox/git_credentials.ts";

/** A null value is a key that stands alone, which means true. */
export type Entry = [key: string, value: string | null];

const KEPT = new RegExp(
  `^(${
    [
      "(user|author|committer)\\.(name|email|useconfigonly)",
      "core\\.(abbrev|autocrlf|commentchar|eol|filemode|ignorecase|precomposeunicode)",
      "core\\.(quotepath|safecrlf|sparsecheckout|sparsecheckoutcone|symlinks|whitespace)",
      "(alias|branch|diff|filter|hook|i18n|merge|pull|rerere|submodule)\\..+",
      "rebase\\.(autosquash|autostash|rebasemerges)",
      "remote\\..+\\.(url|fetch|promisor|partialclonefilter)",
      "extensions\\.(objectformat|partialclone)",
      "commit\\.cleanup|index\\.sparse|init\\.defaultbranch",
    ].join("|")
  })$`,
  "s",
);

/** Git shows it as the address that it could not reach. */
const NO_PUSH = "/A contained agent cannot push. Ask the owner to push in Pond's window.";

const FIXED: Entry[] = [
  ["core.repositoryformatversion", "1"],
  ["core.bare", "false"],
  ["core.logallrefupdates", "true"],
  // It has no key.
  ["commit.gpgsign", "false"],
  ["tag.gpgsign", "false"],
  ["gc.auto", "0"],
  ["gc.packrefs", "false"],
  ["maintenance.auto", "false"],
];

/** Reads the output of `git config --list --show-scope -z`, without what Pond itself passed to it. */
export function entriesOf(listing: string): Entry[] {
  return [...listing.matchAll(/([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)]
    .flatMap(([, scope, key, value]): Entry[] => scope === "command" ? [] : [[key, value ?? null]]);
}

export function privateConfig(users: Entry[], added: Entry[]): string {
  const kept = users.filter(([key]) => KEPT.test(key));
  const remotes = new Set(kept.flatMap(([key]) => key.match(/^remote\..+(?=\.url$)/s) ?? []));
  const noPush = [...remotes].map((remote): Entry => [`${remote}.pushurl`, NO_PUSH]);
  // A filter that has lost its command to that must fail, and not let a file through as it is.
  const required = kept.flatMap((entry): Entry[] => {
    const filter = entry[0].match(/^filter\..+(?=\.(clean|process)$)/s)?.[0];
    const isCut = withoutGitCredentials(lineOf(entry)) !== lineOf(entry);
    return filter && isCut ? [[`${filter}.required`, "true"]] : [];
  });
  return withoutGitCredentials(kept.map(lineOf).join("")) +
    [...required, ...noPush, ...FIXED, ...added].map(lineOf).join("");
}

function lineOf([key, value]: Entry): string {
  const [, section, subsection, name] = key.match(/^([^.]*)(?:\.(.*))?\.([^.]*)$/s)!;
  const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return `[${header}]\n\t${value === null ? name : `${name} = ${quoted(value)}`}\n`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
