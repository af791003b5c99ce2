/** From the user's repository into the private git folder: copies of refs, the branch and the index. */
import { Buffer } from "node:buffer";
import { cpSync } from "node:fs";
import type { Git } from "../../../core/git/git.ts";
import { indexCopy } from "../../../core/git/scratch.ts";
import { writeWhole } from "../../../core/sandbox/shell.ts";
import type { Inside } from "./inside.ts";
import { type Layout, removeAll } from "./layout.ts";
import { showBranch } from "./template.ts";

const LIST_REFS = [
  "for-each-ref",
  "--format=%(objectname) %(refname)",
  ...["refs/heads", "refs/remotes", "refs/tags"],
];

/** A ref that the agent has put in the way of one does not keep out the rest. */
const UPDATE_REFS = `
update() { git update-ref --no-deref -m Pond --stdin; }
cat >"$TMPDIR/refs" || exit
update <"$TMPDIR/refs" || while read -r line; do echo "$line" | update; done <"$TMPDIR/refs"
true`;

/** As latin1, names that are not UTF-8 pass through whole. */
function refsIn(listing: Uint8Array): Map<string, string> {
  const lines = Buffer.from(listing).toString("latin1").matchAll(/^(\w+) (refs\/[^ \n]+)$/gm);
  return new Map([...lines].map(([, id, name]) => [name, id]));
}

/** Nothing is in the way yet, so this needs no sandbox. */
export async function makeRepository(layout: Layout, git: Git, branch: string): Promise<void> {
  const draft = `${layout.repository}.new`;
  await removeAll(draft);
  cpSync(layout.template, draft, { recursive: true });
  const [listing] = await Promise.all([git.bytes(LIST_REFS), copyIndex(git, draft)]);
  writeWhole(`${draft}/packed-refs`, listing);
  writeWhole(`${draft}/HEAD`, `ref: refs/heads/${branch}\n`);
  writeWhole(layout.mirrored, listing);
  await Deno.rename(draft, layout.repository);
}

/** Copies in the refs that have changed. With `anew`, also those that the agent has moved. */
export async function giveRefs(
  git: Git,
  inside: Inside,
  { branch, anew }: { branch: string; anew: boolean },
): Promise<void> {
  const { mirrored } = inside.layout;
  const listing = await git.bytes(LIST_REFS);
  const now = refsIn(listing);
  const before = refsIn(await Deno.readFile(mirrored).catch(() => new Uint8Array()));
  const there = anew ? refsIn(await inside.run('git "$@"; true', LIST_REFS)) : before;
  const own = Buffer.from(`refs/heads/${branch}`).toString("latin1");
  const gone = [...before.keys()].filter((name) => !now.has(name) && name !== own);
  const moved = [...now].filter(([name, id]) => name !== own && there.get(name) !== id);
  // In two steps, since a ref may have taken the name of a folder of refs.
  const steps = [
    gone.map((name) => `delete ${name}`),
    moved.map((ref) => `update ${ref.join(" ")}`),
  ];
  for (const lines of steps.filter((lines) => lines.length > 0)) {
    const input = Buffer.from(`${lines.join("\n")}\n`, "latin1");
    await inside.run(UPDATE_REFS, [], input);
  }
  writeWhole(mirrored, listing);
}

/** Moves it only from `from`. With none, whatever is in its place gives way. */
export async function giveBranch(
  inside: Inside,
  { branch, from, to, withHead }: {
    branch: string;
    from: string | null;
    to: string;
    withHead: boolean;
  },
): Promise<void> {
  await inside.run(
    `[ -n "$3" ] || rm -rf "$1"
     git update-ref -m Pond "$1" "$2" $3 ${withHead ? '&& git symbolic-ref HEAD "$1"' : ""}`,
    [`refs/heads/${branch}`, to, from ?? ""],
  );
  showBranch(inside.layout, branch);
}

/** A copy of the file keeps all that a tree would lose, such as which files are unchanged. */
export async function giveIndex(git: Git, inside: Inside): Promise<void> {
  const { shown } = inside.layout;
  await copyIndex(git, shown);
  await inside.run(
    `(set -C; : >index.lock) || exit
     cat "$1" >index.lock && touch -r "$1" index.lock && { [ ! -d index ] || rm -rf index; } &&
       mv -f index.lock index || { rm -f index.lock; exit 1; }`,
    [`${shown}/index`],
  ).finally(() => removeAll(`${shown}/index`));
}

async function copyIndex(git: Git, folder: string): Promise<void> {
  const options = await indexCopy(git, folder);
  // Half of a split index would stay behind.
  const names = await Array.fromAsync(Deno.readDir((await git.folders()).own));
  if (names.some(({ name }) => name.startsWith("sharedindex."))) {
    await git.text(["update-index", "--no-split-index"], options);
  }
}
