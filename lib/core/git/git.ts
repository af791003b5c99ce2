import type { Buffer } from "node:buffer";
import { beforeStep } from "../../base/async/give_way.ts";
import { type Failure, Refusal } from "../../base/refusal.ts";
import type { Environment } from "../../os/platform/system.ts";
import { gitEnvironment } from "../../os/process/environment.ts";
import { type Ran, run } from "../../os/process/run.ts";
import { refusal, REFUSALS } from "../refusals.ts";
import {
  type ConfigEntry,
  guardOf,
  NO_MONITOR,
  parseConfig,
  programSettings,
  type Setting,
} from "./config_guard.ts";
import { type Allowance, type OwnPrograms, ownPrograms } from "./own_programs.ts";

export const GIT = "/usr/bin/git";
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Git's error text can hold a URL with a token, so it is only ever matched, never passed on. */
const CAUSES: [RegExp, Failure][] = [
  [/dubious ownership|unsafe repository/, REFUSALS["git-ownership"]],
  [/unknown repository extension|Expected git repo version/, REFUSALS["git-newer-format"]],
  [/from promisor remote/, REFUSALS["git-partial-clone"]],
  [/not a git repository/, REFUSALS["not-a-repo"]],
  [/filter.* failed|git-lfs/, REFUSALS["git-filter"]],
  [/already (checked out|used by worktree) at/, REFUSALS["branch-in-use"]],
  [/\.lock': File exists/, REFUSALS["git-locked"]],
  [/identity unknown|tell me who you are|empty ident/, REFUSALS["git-identity"]],
  [
    /failed to sign|gpg failed|Couldn't (load public key|sign)|failed to write commit object|needs to be (set|configured)/,
    REFUSALS["git-signing"],
  ],
  [/Permission denied|insufficient permission/, REFUSALS["git-permission"]],
  // Git gives no reason when it has opened a file and then cannot write to it.
  [
    /Out of diskspace|couldn't write '|unable to write (file|new.index)|failed to write new config/,
    REFUSALS["disk-full"],
  ],
  [
    /object .* is (empty|corrupt)|index file (corrupt|smaller)|bad config line/,
    REFUSALS["git-damaged"],
  ],
  [/xcrun: error|xcode-select/, REFUSALS["git-missing"]],
];

/** For commands that talk to a remote. */
export const REMOTE_CAUSES: [RegExp, Failure][] = [
  [
    /Authentication failed|could not read (Username|Password)|Permission denied \(|Host key verification|error: 40[13]/,
    REFUSALS["git-sign-in"],
  ],
  [
    /unable to access|Could not (resolve|read from)|not appear to be a git|not allowed|not found/,
    REFUSALS["git-unreachable"],
  ],
];

export interface GitOptions {
  timeoutMs?: number;
  input?: string | Uint8Array;
  config?: Setting[];
  /** Git's own variables, such as `GIT_INDEX_FILE`. */
  env?: Environment;
  /** What this command's error text can mean, before the causes that any command can have. */
  causes?: [RegExp, Failure][];
  /** The cause when no other fits. */
  otherwise?: Failure;
  /** An exit code beside 0 that is an answer rather than a failure. */
  alsoAccept?: number;
  /** Lets the repository's hooks and programs run. Only after a sheet that has said so. */
  asUser?: true;
  signal?: AbortSignal;
}

/** The one way to run git: in one folder, with no prompt, no hook and no program that is not allowed. */
export class Git {
  #programs: OwnPrograms | null = null;
  #folders?: Promise<{ own: string; common: string }>;

  private constructor(
    readonly folder: string,
    readonly login: Environment,
    /** As it was when this was made, so a `Git` is for one job and is not kept. */
    readonly config: ConfigEntry[],
    private readonly allowance?: Allowance,
    /** The git folder to use, whatever the `.git` in `folder` comes to say. */
    private readonly pinned?: string,
  ) {}

  /** Reads the configuration as it applies in `folder`, since an include can depend on that. */
  static async at(
    folder: string,
    login: Environment,
    allowance?: Allowance,
    pinned?: string,
  ): Promise<Git> {
    if (!(await Deno.stat(folder).catch(() => null))?.isDirectory) throw refusal("no-folder");
    const listing = await new Git(folder, login, [], undefined, pinned).text([
      "config",
      "--list",
      "--show-scope",
      "-z",
    ]);
    const git = new Git(folder, login, parseConfig(listing), allowance, pinned);
    const settings = programSettings(git.config);
    if (settings.length > 0) {
      const [{ common }, programs] = await Promise.all([
        git.folders(),
        ownPrograms(settings, { folder, committed: (paths) => git.#committed(paths) }),
      ]);
      git.#programs = {
        ...programs,
        isAllowed: await allowance?.(common, programs.digest) ?? false,
      };
    }
    return git;
  }

  at(folder: string, pinned = folder === this.folder ? this.pinned : undefined): Promise<Git> {
    return Git.at(folder, this.login, this.allowance, pinned);
  }

  /**
   * For files that are no worktree now, with a `record` that Pond has made for them. As in a sparse
   * checkout, a file that its index skips does not count as removed.
   */
  lentTo({ files, record }: { files: string; record: string }): Git {
    const sparse = { key: "core.sparsecheckout", value: "true", trusted: true };
    const git = new Git(files, this.login, [...this.config, sparse], this.allowance, record);
    git.#programs = this.#programs;
    return git;
  }

  /** Null if the repository's configuration names none. */
  get programs(): OwnPrograms | null {
    return this.#programs;
  }

  /** `key` has its first and last parts in lower case. */
  setting(key: string): string | undefined {
    return this.config.findLast((entry) => entry.key === key)?.value;
  }

  /** This worktree's git folder, and the one that all the repository's worktrees share. */
  folders(): Promise<{ own: string; common: string }> {
    return this.#folders ??= (async () => {
      const text = await this.text([
        "rev-parse",
        "--path-format=absolute",
        "--git-dir",
        "--git-common-dir",
      ]);
      const [own, common] = await Promise.all(text.split("\n").map((path) => Deno.realPath(path)));
      return { own, common };
    })();
  }

  /** The output, or a `Refusal` that names the cause. */
  async bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const ran = await this.#run(args, options);
    if (ran.end !== 0 && ran.end !== options.alsoAccept) throw new Refusal(causeOf(ran, options));
    return ran.stdout;
  }

  /** The output without its last newline. */
  async text(args: string[], options: GitOptions = {}): Promise<string> {
    return toText(await this.bytes(args, options));
  }

  /** The entries of output that was asked for with -z. */
  async list(args: string[], options: GitOptions = {}): Promise<string[]> {
    return (await this.text(args, options)).split("\0").filter(Boolean);
  }

  /** For a question that git answers by failing: the output, or null. */
  async ask(args: string[], options: GitOptions = {}): Promise<string | null> {
    const ran = await this.#run(args, options);
    return ran.end === 0 ? toText(ran.stdout) : null;
  }

  /** Those of `paths` that are files in HEAD. */
  async #committed(paths: string[]): Promise<Map<string, Uint8Array>> {
    const listing = await this.ask(["ls-tree", "-z", "--full-tree", "HEAD", "--", ...paths]) ?? "";
    const files = new Map<string, Uint8Array>();
    for (const [, id, path] of listing.matchAll(/\d+ blob (\w+)\t([^\0]*)\0/g)) {
      if (paths.includes(path)) files.set(path, await this.bytes(["cat-file", "blob", id]));
    }
    return files;
  }

  /** What `text` would start, for a terminal to start in its place. */
  commandLine(args: string[], options: GitOptions): { words: string[]; env: Environment } {
    const env = this.#environment(options);
    // A terminal's environment never names a repository.
    const place = ["-C", this.folder, ...env.GIT_DIR ? [`--git-dir=${env.GIT_DIR}`] : []];
    return { words: [GIT, ...place, ...args], env };
  }

  async #run(args: string[], options: GitOptions): Promise<Ran> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, input, asUser, signal } = options;
    const env = this.#environment(options);
    const limits = { timeoutMs, maxBytes: MAX_OUTPUT_BYTES, leavesJobs: asUser, signal };
    // Starting a process holds this thread for a moment, and scans start many at once.
    if (!signal) await beforeStep();
    const ran = await run(GIT, { args, cwd: this.folder, env, input, ...limits });
    if (ran.trouble) throw ran.trouble;
    return ran;
  }

  #environment(options: GitOptions): Environment {
    const { config = [], asUser } = options;
    const env = { ...gitEnvironment(this.login), ...options.env };
    if (this.pinned) env.GIT_DIR ??= this.pinned;
    const settings = [NO_MONITOR, ...config];
    if (asUser) {
      // Hooks inherit these, and expect git to behave as it does in a terminal.
      delete env.GIT_LITERAL_PATHSPECS;
      delete env.GIT_OPTIONAL_LOCKS;
      // They need the user's locale. LANGUAGE alone keeps git's errors in English.
      if (!options.env?.LC_ALL) delete env.LC_ALL;
    } else {
      const guard = guardOf(this.config, {
        areProgramsAllowed: this.#programs?.isAllowed ?? false,
      });
      settings.unshift(...guard.settings);
      if (!guard.transportIsSafe) env.GIT_ALLOW_PROTOCOL = "none";
    }
    env.GIT_CONFIG_COUNT = String(settings.length);
    settings.forEach(([key, value], index) => {
      env[`GIT_CONFIG_KEY_${index}`] = key;
      env[`GIT_CONFIG_VALUE_${index}`] = value;
    });
    return env;
  }
}

function toText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\n$/, "");
}

function causeOf(
  { end, stderr }: Ran,
  { causes = [], otherwise = REFUSALS["git-failed"] }: GitOptions,
): Failure {
  if (end === "not-started") return REFUSALS["git-missing"];
  if (end === "timeout") return REFUSALS["git-timeout"];
  if (end === "too-large") return REFUSALS["git-too-large"];
  return [...causes, ...CAUSES].find(([pattern]) => pattern.test(stderr))?.[1] ?? otherwise;
}
