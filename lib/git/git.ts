import type { Environment } from "../platform/system.ts";
import { gitEnvironment } from "../process/environment.ts";
import { type Ran, run } from "../process/run.ts";
import { Refusal, type RefusalCode } from "../refusals.ts";
import { parseConfig, type Setting, withoutRepositoryPrograms } from "./config_guard.ts";

const GIT = "/usr/bin/git";
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Git's error text can hold a URL with a token, so it is only ever matched, never passed on. */
const CAUSES: [RegExp, RefusalCode][] = [
  [/dubious ownership|unsafe repository/, "git-ownership"],
  [/not a git repository/, "not-a-repo"],
  [/No space left on device|Disk quota exceeded/, "git-no-space"],
  [/filter.* failed|git-lfs/, "git-filter"],
  [/already (checked out|used by worktree) at/, "branch-in-use"],
  [/Permission denied|Read-only file system/, "git-permission"],
  [/xcrun: error|xcode-select/, "git-missing"],
];

export interface GitOptions {
  timeoutMs?: number;
  config?: Setting[];
  /** What this command's error text can mean, before the causes that any command can have. */
  causes?: [RegExp, RefusalCode][];
}

/** The one way to run git: in one folder, with no prompt and no program of the repository's. */
export class Git {
  private constructor(
    readonly folder: string,
    private login: Environment,
    private guard: ReturnType<typeof withoutRepositoryPrograms>,
  ) {}

  /** Reads the configuration as it applies in `folder`, since an include can depend on that. */
  static async at(folder: string, login: Environment): Promise<Git> {
    if (!(await Deno.stat(folder).catch(() => null))?.isDirectory) throw new Refusal("no-folder");
    const listing = await new Git(folder, login, withoutRepositoryPrograms([]))
      .text(["config", "--list", "--show-scope", "-z"]);
    return new Git(folder, login, withoutRepositoryPrograms(parseConfig(listing)));
  }

  at(folder: string): Promise<Git> {
    return Git.at(folder, this.login);
  }

  /** The output, or a `Refusal` that names the cause. */
  async bytes(args: string[], options: GitOptions = {}): Promise<Uint8Array> {
    const ran = await this.#run(args, options);
    if (ran.end !== 0) throw new Refusal(causeOf(ran, options.causes));
    return ran.stdout;
  }

  /** The output without its last newline. */
  async text(args: string[], options: GitOptions = {}): Promise<string> {
    return toText(await this.bytes(args, options));
  }

  /** The entries of output that was asked for with -z. */
  async list(args: string[]): Promise<string[]> {
    return (await this.text(args)).split("\0").filter(Boolean);
  }

  /** For a question that git answers by failing: the output, or null. */
  async ask(args: string[], options: GitOptions = {}): Promise<string | null> {
    const ran = await this.#run(args, options);
    return ran.end === 0 ? toText(ran.stdout) : null;
  }

  #run(args: string[], { timeoutMs = DEFAULT_TIMEOUT_MS, config = [] }: GitOptions): Promise<Ran> {
    const settings = [...this.guard.settings, ...config];
    const env = gitEnvironment(this.login);
    if (!this.guard.transportIsSafe) env.GIT_ALLOW_PROTOCOL = "none";
    env.GIT_CONFIG_COUNT = String(settings.length);
    settings.forEach(([key, value], index) => {
      env[`GIT_CONFIG_KEY_${index}`] = key;
      env[`GIT_CONFIG_VALUE_${index}`] = value;
    });
    return run(GIT, { args, cwd: this.folder, env, timeoutMs, maxBytes: MAX_OUTPUT_BYTES });
  }
}

function toText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\n$/, "");
}

function causeOf({ end, stderr }: Ran, causes: GitOptions["causes"] = []): RefusalCode {
  if (end === "not-started") return "git-missing";
  if (end === "timeout") return "git-timeout";
  if (end === "too-large") return "git-too-large";
  return [...causes, ...CAUSES].find(([pattern]) => pattern.test(stderr))?.[1] ?? "git-failed";
}
