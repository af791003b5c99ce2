import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import {
  anAgent,
  type CallsOf,
  command,
  CONTROL,
  id,
  none,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import type { Git } from "../../core/git/git.ts";
import { atLine, findEditor } from "../../core/worktrees/editor.ts";
import { openWith } from "../../os/process/open.ts";
import { isLive, type ReviewEvent, type Scope } from "./api.ts";
import { Side } from "./comments.ts";
import { Discards } from "./discard.ts";
import type { ReviewHost } from "./host.ts";
import { ReviewNotes } from "./notes.ts";
import { refusal } from "./refusals.ts";
import { leftOutOfArchive, leftOutOfDiff, type Scan, scanFiles, unifiedDiff } from "./scan.ts";
import { scanOf } from "./scopes.ts";
import { commenting } from "./sending.ts";
import { placeNow, plainFile, readVersion } from "./versions.ts";
import { ReviewWatch } from "./watch.ts";

export type ReviewCalls = CallsOf<ReturnType<typeof reviewFeature>["commands"]>;

const scope: z.ZodType<Scope, Scope> = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["branch", "uncommitted", "unreviewed"]) }),
  z.object({ kind: z.literal("turn"), turn: z.int().min(0) }),
  z.object({ kind: z.literal("agent"), other: id }),
]);
const hash = z.hex().max(64);
/** A file of the watched agent's last scan, as the owner saw it. */
const aFile = anAgent.extend({ path: checked.InnerPath, hash });
const binary = z.boolean().optional();

export function reviewFeature(host: ReviewHost) {
  const { agents, checkpoints, projects, settings, window } = host;
  const notes = new ReviewNotes(host.database);
  const discards = new Discards(host);
  let watched: ReviewWatch | null = null;
  const { addComments, keepComments, commands: forComments } = commenting(host, {
    notes,
    onChange: async (agent) => void (watched?.agent === agent && await watched.followComments()),
  });

  function watch(next: ReviewWatch | null): void {
    watched?.close();
    watched = next;
  }
  const unwatch = () => watch(null);

  function watchOf(id: string): ReviewWatch {
    if (watched?.agent !== agents.get(id)) throw refusal("not-watched");
    return watched;
  }

  /** A unified diff, in base64 since files need not be UTF-8. */
  async function diff(id: string, scope: Scope, binary?: boolean) {
    const agent = agents.get(id);
    async function read(git: Git, leftOutOf: (scan: Scan) => Promise<string | null>) {
      const scan = await scanOf(host, agent, scope);
      const bytes = await unifiedDiff(git, { ...scan, binary });
      return { base64: bytes.toString("base64"), leftOut: await leftOutOf(scan) };
    }
    if (agent.status === "archived" && scope.kind === "branch") {
      return host.lookInside(agent, (git) => read(git, () => leftOutOfArchive(git)));
    }
    const isArchived = scope.kind === "turn" && agent.status === "archived";
    const git = await (isArchived ? projects.of(agent) : projects.worktreeOf(agent));
    return read(git, (scan) => leftOutOfDiff(isArchived ? null : git, scan));
  }

  const commands = {
    ...forComments,
    "agent.diff": command({
      wants: "see an agent's changes",
      access: OWNER_OR_SHELL,
      target: "id",
      args: anAgent.extend({ binary }),
      run: ({ id, binary }) => diff(id, { kind: "branch" }, binary),
    }),
    "review.diff": command({
      wants: "see part of an agent's changes",
      access: CONTROL,
      target: "id",
      args: anAgent.extend({ scope, binary }),
      run({ id, scope, binary }, { caller }) {
        if (scope.kind === "agent" && caller.kind === "agent") throw refusal("other-agent");
        return diff(id, scope, binary);
      },
    }),
    "review.archived": owners("see an archived agent's changes", anAgent, ({ id }) => {
      const agent = agents.get(id);
      return host.lookInside(agent, async (git) => {
        const scan = await scanOf(host, agent, { kind: "branch" });
        return { files: await scanFiles(git, scan), leftOut: await leftOutOfArchive(git) };
      });
    }),
    /** The window watches one agent at a time. This replaces any earlier watch. */
    "review.watch": owners(
      "watch an agent's changes",
      anAgent.extend({ scope: scope.optional() }),
      ({ id, scope = { kind: "branch" } as const }, { asker }) => {
        const agent = agents.get(id);
        agent.requireWorktree();
        const next = new ReviewWatch(host, agent, {
          scope,
          notes,
          onScan: () => host.onScan(agent),
          onChange: (review) =>
            window.send<ReviewEvent>({ event: "review", agent: agent.id, review }),
        });
        watch(next);
        // It aborts when the window closes.
        asker.signal.addEventListener("abort", unwatch);
        return next.first();
      },
    ),
    "review.unwatch": owners("stop watching changes", none, unwatch),
    /**
     * Each file's hunks from the watched agent's last scan, starting at "@@". A reply stops at a few
     * megabytes, so ask again for the paths that it leaves out. It has the first that still exists.
     */
    "review.patches": owners(
      "read an agent's changes",
      anAgent.extend({ paths: z.array(z.string()) }),
      ({ id, paths }) => watchOf(id).patches(paths),
    ),
    /** One version of a changed file, whole. Null if there is none, or it is too large. */
    "review.file": owners(
      "read a changed file",
      aFile.extend({ side: Side }),
      async ({ id, side, ...seen }) => {
        const { file, scan } = watchOf(id).seen(seen);
        const git = await projects.worktreeOf(agents.get(id));
        const version = file.versions[side];
        const onDisk = version && side === "new" && !scan.span && await plainFile(git, file.path);
        const bytes = onDisk
          ? await Deno.readFile(onDisk)
          : version && await readVersion(git, version);
        return { base64: bytes ? bytes.toBase64() : null };
      },
    ),
    /** A null `hash` clears the mark. */
    "review.viewed": owners(
      "mark a file as viewed",
      aFile.extend({ hash: hash.nullable() }),
      ({ id, path, hash }) => {
        notes.setViewed(agents.get(id).id, path, hash);
        watched?.publish();
      },
    ),
    /** From now on, only later changes are unreviewed. */
    "review.done": owners("mark changes as reviewed", anAgent, async ({ id }) => {
      await checkpoints.markReviewed(agents.get(id));
      await watched?.rescan();
    }),
    /** The whole file's changes, or one hunk's by its place from 0. `kept` is for `review.undo`. */
    "review.discard": owners(
      "discard changes",
      aFile.extend({ hunk: z.int().min(0).optional() }),
      async ({ id, hunk, ...seen }) => {
        const watch = watchOf(id);
        if (!isLive(watch.scope)) throw refusal("cannot-discard");
        const { file } = watch.seen(seen);
        const scan = await scanOf(host, watch.agent, watch.scope);
        const kept = await discards.discard(watch.agent, { scan, file, hunk });
        await watch.rescan();
        return { kept };
      },
    ),
    "review.undo": owners(
      "undo a discard",
      anAgent.extend({ kept: z.int() }),
      ({ id, kept }) => discards.undo(agents.get(id), kept),
    ),
    /** `line` counts in `version`, if that is given. An editor that Pond does not know gets only the file. */
    "review.edit": owners(
      "open a file in your editor",
      anAgent.extend({
        path: checked.InnerPath,
        line: z.int().min(1),
        version: checked.ObjectId.optional(),
      }),
      async ({ id, ...place }) => {
        const git = await projects.worktreeOf(agents.get(id));
        const file = `${git.folder}/${place.path}`;
        if (await Deno.realPath(file).catch(() => null) !== file) throw refusal("not-a-file");
        const { line } = await placeNow(git, { ...place, side: "new" });
        await settings.ready;
        const editor = findEditor(settings.editor, git.login);
        if (
          !editor ||
          !openWith(editor, atLine(editor, { folder: git.folder, file, line }), git.login)
        ) {
          throw refusal("no-editor");
        }
      },
    ),
  };
  const feature = {
    commands,
    hooks: { turnEnded: (agent) => void (watched?.agent === agent && watched.rescan()) },
  } satisfies Feature;
  return { ...feature, addComments, keepComments };
}
