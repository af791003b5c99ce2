import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { fewAtOnce } from "../../base/async/few_at_once.ts";
import { mapInSlices } from "../../base/async/give_way.ts";
import { discard, smallText } from "../../base/files.ts";
import type { Git } from "../../core/git/git.ts";
import { mergeEach } from "../../core/git/own_work.ts";
import { objectsAside } from "../../core/git/scratch.ts";
import { rulesFile } from "../../core/git/users_files.ts";
import { type Survey, workCommit } from "./marks.ts";
import { isBetween, matters, meet } from "./reach.ts";

export const WORKTREES_AT_ONCE = 3;

/** A worktree's changes as a commit, whose new objects are in `folder`. */
interface Work {
  survey: Survey;
  folder: string;
  commit: string;
  /** The uncommitted paths that it has. */
  paths: Set<string>;
  /** The same for two that merge alike. */
  key: string;
}

interface Verdict {
  conflicts: boolean;
  /** The keys of the two works that were merged. */
  keys: string;
}

/**
 * Which of one repository's worktrees conflict. Each one's work is written once and kept, so a
 * change to one costs only its own merges, and those share a process.
 */
export class Conflicts<Tree> {
  #works = new Map<Tree, Work>();
  #verdicts = new Map<Tree, Map<Tree, Verdict>>();

  constructor(private host: { scratch: string; open(tree: Tree): Promise<Git> }) {}

  of(tree: Tree): Tree[] {
    return [...this.#verdicts.get(tree) ?? []].filter(([, { conflicts }]) => conflicts)
      .map(([other]) => other);
  }

  /** Forgets the others, and deletes the copies of their files. */
  keepOnly(isKept: (tree: Tree) => boolean): void {
    for (const tree of new Set([...this.#works.keys(), ...this.#verdicts.keys()])) {
      if (isKept(tree)) continue;
      this.#dropWork(tree);
      for (const other of this.#verdicts.get(tree)?.keys() ?? []) this.#set(tree, other, null);
      this.#verdicts.delete(tree);
    }
  }

  /** Compares each of `due` with all the others in `surveys`. Calls must not overlap. */
  async renew(surveys: Map<Tree, Survey>, due: Set<Tree>): Promise<void> {
    this.keepOnly((tree) => surveys.has(tree));
    // A pair is merged in the turn of its later one, so the due come last.
    const order = [...surveys.keys()].sort((a, b) => Number(due.has(a)) - Number(due.has(b)));
    const partners = new Map(order.map((tree) => [tree, [] as Tree[]]));
    const pairs = order.flatMap((one, index) =>
      due.has(one) ? order.slice(0, index).map((other) => [one, other]) : []
    );
    await mapInSlices(pairs, ([one, other]) => {
      if (!meet(surveys.get(one)!.reach, surveys.get(other)!.reach)) {
        return this.#set(one, other, null);
      }
      partners.get(one)!.push(other);
      partners.get(other)!.push(one);
    });

    const works = new Map<Tree, Promise<Work | null>>();
    await fewAtOnce(order, WORKTREES_AT_ONCE, async (tree) => {
      const others = partners.get(tree)!;
      if (others.length === 0) return due.has(tree) && this.#dropWork(tree);
      let opened: Promise<Git> | undefined;
      const git = () => opened ??= this.host.open(tree);
      const earlier = others.filter((other) => works.has(other));
      const against = others.map((other) => surveys.get(other)!);
      works.set(tree, this.#workOf(tree, surveys.get(tree)!, { against, git }).catch(() => null));
      const [own, ...theirs] = await Promise.all([tree, ...earlier].map((one) => works.get(one)!));
      const verdicts = own &&
        await this.#merge(tree, { own, earlier, theirs, git }).catch(() => {});
      for (const other of earlier) this.#set(tree, other, verdicts?.get(other) ?? null);
    });
  }

  #set(one: Tree, other: Tree, verdict: Verdict | null): void {
    for (const [tree, partner] of [[one, other], [other, one]]) {
      const known = this.#verdicts.get(tree) ?? new Map<Tree, Verdict>();
      if (verdict) this.#verdicts.set(tree, known.set(partner, verdict));
      else known.delete(partner);
    }
  }

  #dropWork(tree: Tree): void {
    const folder = this.#works.get(tree)?.folder;
    if (folder) discard(folder);
    this.#works.delete(tree);
  }

  /** Files that cannot matter are left out, since they may be many or large. */
  async #workOf(
    tree: Tree,
    survey: Survey,
    { against, git }: { against: Survey[]; git(): Promise<Git> },
  ): Promise<Work> {
    const reaches = against.map(({ reach }) => reach);
    const paths = new Set<string>();
    await mapInSlices(
      survey.uncommitted,
      (path) => matters(path, survey.reach, reaches) && paths.add(path),
    );
    const kept = this.#works.get(tree);
    if (kept?.survey === survey && existsSync(kept.folder)) {
      if (paths.isSubsetOf(kept.paths)) return kept;
      for (const path of kept.paths) paths.add(path);
    }
    this.#dropWork(tree);
    const there = await git();
    const folder = await Deno.makeTempDir({ dir: this.host.scratch });
    const work = { survey, folder, paths, commit: "", key: "" };
    this.#works.set(tree, work);
    try {
      const { head } = survey.position;
      const [env, index] = [await objectsAside(there, folder), `${folder}/index`];
      const made = await workCommit(there, { head, paths: [...paths], env, index });
      await Deno.remove(index).catch(() => {});
      work.commit = made.commit;
      work.key = [survey.reach.start, head, made.tree, await rulesOf(there)].join();
      return work;
    } catch (error) {
      this.#dropWork(tree);
      throw error;
    }
  }

  /** A pair has no verdict if git cannot merge it. */
  async #merge(
    tree: Tree,
    { own, earlier, theirs, git }: {
      own: Work;
      earlier: Tree[];
      theirs: (Work | null)[];
      git(): Promise<Git>;
    },
  ): Promise<Map<Tree, Verdict>> {
    const verdicts = new Map<Tree, Verdict>();
    const asked: { other: Tree; work: Work; keys: string }[] = [];
    for (const [index, other] of earlier.entries()) {
      const work = theirs[index];
      if (!work) continue;
      const keys = [own.key, work.key].sort().join();
      const known = this.#verdicts.get(tree)?.get(other);
      if (known?.keys === keys) verdicts.set(other, known);
      else asked.push({ other, work, keys });
    }
    if (asked.length === 0) return verdicts;
    const there = await git();
    const works = asked.map(({ work }) => work);
    const folders = [own, ...works].map(({ folder }) => folder);
    const env = await objectsAside(there, `${own.folder}/merges`, folders);
    const merges = await mergeEach(there, works.map(({ commit }) => [own.commit, commit]), env);
    for (const [index, { other, work, keys }] of asked.entries()) {
      const conflicts = merges[index]?.conflicts.some((path) =>
        isBetween(path, [own.survey.reach, work.survey.reach])
      );
      if (conflicts !== undefined) verdicts.set(other, { conflicts, keys });
    }
    return verdicts;
  }
}

/** A digest of what a merge depends on beside its commits. */
async function rulesOf(git: Git): Promise<string> {
  const files = [`${(await git.folders()).common}/info/attributes`, rulesFile(git, "attributes")];
  const rules = [git.config, git.programs?.isAllowed, files.map((file) => smallText(file))];
  return createHash("sha256").update(JSON.stringify(rules)).digest("base64");
}
