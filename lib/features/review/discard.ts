/** Takes one file's or one hunk's changes out of a worktree, and puts them back. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import type { ReviewHost } from "./host.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { diffOf, type Scan, type ScannedFile, sectionsOf, versionsIn } from "./scan.ts";
import { plainFile } from "./versions.ts";

/** How many of an agent's discards can be undone in Changes. Older ones remain as kept states. */
const MAX_UNDOABLE = 20;

interface Discarded {
  kept: number;
  paths: string[];
  patch: Buffer;
  /** What those files held afterwards. */
  left: string;
}

export class Discards {
  #undoable = new WeakMap<Agent, Discarded[]>();

  constructor(private host: Pick<ReviewHost, "checkpoints" | "projects">) {}

  /** `file` is as the owner saw it. Returns the number of the state that was kept first. */
  async discard(
    agent: Agent,
    { scan, file, hunk }: { scan: Scan; file: ScannedFile; hunk?: number },
  ): Promise<number> {
    const isWhole = hunk === undefined || file.status === "added" || file.status === "deleted";
    const paths = isWhole && file.oldPath ? [file.oldPath, file.path] : [file.path];
    let done!: Omit<Discarded, "kept">;
    const kept = await this.host.checkpoints.keepBefore(agent, async (git, leftOut) => {
      if (paths.some((path) => leftOut.includes(path))) throw refusal("cannot-discard");
      const sections = await freshSections(git, { scan, file }, isWhole ? "--binary" : "--text");
      const text = isWhole || sections.length > 1 ? sections.join("") : oneHunk(sections[0], hunk);
      const patch = Buffer.from(text, "latin1");
      await apply(git, patch, "--reverse");
      done = { paths, patch, left: await digestOf(git, paths) };
    });
    const earlier = this.#undoable.get(agent) ?? [];
    this.#undoable.set(agent, [...earlier, { ...done, kept }].slice(-MAX_UNDOABLE));
    return kept;
  }

  /** What has been written to those files since is kept. */
  async undo(agent: Agent, kept: number): Promise<void> {
    const { checkpoints, projects } = this.host;
    const all = this.#undoable.get(agent) ?? [];
    const found = all.find((one) => one.kept === kept);
    if (!found) throw refusal("cannot-undo");
    const git = await projects.worktreeOf(agent);
    if (await digestOf(git, found.paths) !== found.left) {
      await apply(git, found.patch).catch(() => Promise.reject(refusal("cannot-undo")));
    } else if ((await checkpoints.putBack(agent, kept, found.paths)).length > 0) {
      throw refusal("cannot-undo");
    }
    this.#undoable.set(agent, this.#undoable.get(agent)!.filter((one) => one !== found));
  }
}

/** The file's patch as latin1, which keeps any encoding whole. Throws unless it is what was seen. */
async function freshSections(
  git: Git,
  { scan, file }: { scan: Scan; file: ScannedFile },
  form: string,
): Promise<string[]> {
  const paths = [file.path, ...file.oldPath ? [file.oldPath] : []];
  const output = await diffOf(git, { ...scan, paths }, ["--raw", "-z", "--full-index", form]);
  const name = Buffer.from(file.path).toString("latin1");
  const { sections = [] } =
    [...sectionsOf(output.toString("latin1"))].find(({ path }) => path === name) ??
      {};
  if (
    sections.length === 0 || JSON.stringify(versionsIn(sections)) !== JSON.stringify(file.versions)
  ) {
    throw refusal("diff-changed");
  }
  if (sections.some((section) => /^[^@]*\b160000\n/.test(section))) throw refusal("cannot-discard");
  return sections;
}

/** Names the file as it is now on both sides, so that a rename or a new mode stays. */
function oneHunk(section: string, index: number): string {
  const [head, ...hunks] = section.split(/(?<=\n)(?=@@ )/);
  const name = head.match(/\n\+\+\+ ([^\n]*)/)?.[1];
  if (!name || !hunks[index]) throw refusal("diff-changed");
  // Git looks for a hunk where the lines that it will write start, and the hunks above it stay.
  const hunk = hunks[index].replace(
    /^@@ -\d+(,\d+)? \+([1-9]\d*)/,
    (all, count = "", start) => count === ",0" ? all : `@@ -${start}${count} +${start}`,
  );
  return `--- ${name}\n+++ ${name}\n${hunk}`;
}

async function apply(git: Git, patch: Buffer, ...flags: string[]): Promise<void> {
  await git.text(["apply", "--whitespace=nowarn", ...flags], {
    input: patch,
    env: { GIT_WORK_TREE: git.folder },
    config: [["apply.ignoreWhitespace", "false"]],
    otherwise: REFUSALS["cannot-discard"],
  });
}

async function digestOf(git: Git, paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) {
    const file = await plainFile(git, path);
    const info = file ? null : await Deno.lstat(`${git.folder}/${path}`).catch(() => null);
    hash.update(file ? await Deno.readFile(file) : `${info?.size} ${info?.mtime?.getTime()}`);
  }
  return hash.digest("hex");
}
