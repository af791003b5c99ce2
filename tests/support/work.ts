/** An owner with one agent, for tests of what happens to its work. */
import { readdirSync } from "node:fs";
import { textsOf } from "../../lib/features/ship/api.ts";
import { PLAIN_SHELL } from "./world.ts";

export const plain = { claude: PLAIN_SHELL };

export async function ownedAgent(world, request = {}) {
  const owner = await world.owner();
  const agent = await owner.call("agent.new", { repo: world.repo, title: "Task", ...request });
  return { owner, agent, id: agent.id, tree: agent.worktree };
}

/** Makes a request that asks through a sheet, and grants it. Returns its result and the sheet. */
export async function granted(owner, command, args, filled) {
  const reply = owner.call(command, args);
  const { grants } = await Promise.race([owner.nextSheet(), reply]);
  // Even if the request fails, the sheet must be gone before the caller looks for the next.
  const sheet = await owner.answer(grants[0].id, filled);
  return { result: await reply, sheet };
}

/** What a sheet shows by label, with the files and the text that its form starts with. */
export function facts({ facts, form }) {
  const texts = Object.entries(form ? textsOf(form) : {});
  return Object.fromEntries([
    ...facts.map(({ label, text }) => [label, text]),
    ...texts.map(([name, text]) => [name[0].toUpperCase() + name.slice(1), text]),
    ...form?.files.length ? [["Files", form.files.map(({ path }) => path).join("\n")]] : [],
  ]);
}

/** The newest prompt in the queue of an agent that is stopped, and so takes none. */
export async function queued(owner, id) {
  return (await owner.call("queue.list", { id })).at(-1).text;
}

/** Every agent's marks are renewed first, or with `only` just this one's. */
export async function marksOf(owner, id, { remote, only } = {}) {
  await owner.call("marks.refresh", { remote, id: only ? id : undefined });
  return (await owner.call("state.watch")).agents.find((agent) => agent.id === id).marks;
}

/** Leaves each kind of work that exists only in a worktree. Its repository must ignore `.env`. */
export function leaveWork(world, tree) {
  world.commit(tree, { "unpushed.txt": "committed\n", "gone.txt": "soon gone\n" });
  world.write(`${tree}/staged.txt`, "staged\n");
  world.git(tree, "add", "staged.txt");
  world.write(`${tree}/staged.txt`, "staged, then edited\n");
  world.write(`${tree}/README.md`, "edited\r\n");
  world.write(`${tree}/new é/tool`, Uint8Array.of(0, 255), 0o750);
  world.write(`${tree}/.env`, "SECRET=changed\n", 0o600);
  Deno.removeSync(`${tree}/gone.txt`);
  Deno.mkdirSync(`${tree}/empty`);
  Deno.symlinkSync("/nowhere", `${tree}/link`);
}

/** A worktree's files with their modes and times, and what git knows of it. */
export function snapshot(world, tree) {
  const files = readdirSync(tree, { recursive: true }).filter((path) => path !== ".git").sort().map(
    (path) => {
      const file = `${tree}/${path}`;
      const { isFile, isSymlink, mode, mtime } = Deno.lstatSync(file);
      const content = isFile
        ? [Deno.readFileSync(file).toHex(), mtime]
        : isSymlink && Deno.readLinkSync(file);
      return [path, mode, content];
    },
  );
  const asked = ["status --porcelain=2 --branch", "diff --cached", "reflog --format=%H"];
  return { files, git: asked.map((command) => world.git(tree, ...command.split(" "))) };
}

/**
 * Links folders of Pond's to new ones in `disk`. On Linux, a daemon that is started `under` the
 * result has that as a mount of its own, so that nothing can be renamed into it or out of it.
 */
export function linkElsewhere(world, ...names) {
  const disk = `${world.folder}/disk`;
  Deno.mkdirSync(world.pondHome, { recursive: true });
  for (const name of names) {
    Deno.mkdirSync(`${disk}/${name}`, { recursive: true });
    Deno.symlinkSync(`${disk}/${name}`, `${world.pondHome}/${name}`);
  }
  const mount = ["/usr/bin/bwrap", "--dev-bind", "/", "/", "--bind", disk, disk];
  return { disk, under: Deno.build.os === "linux" ? mount : [] };
}
