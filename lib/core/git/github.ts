/** Pull requests, through the user's own `gh` and its sign-in. */
import * as z from "zod";
import { RefName, WebUrl } from "../../base/text/checked.ts";
import type { Environment } from "../../os/platform/system.ts";
import { ghEnvironment } from "../../os/process/environment.ts";
import { findProgram } from "../../os/process/find_program.ts";
import { run } from "../../os/process/run.ts";
import { isRefusal, refusal, type RefusalCode } from "../refusals.ts";
import { type Repository, repositoryAt } from "./address.ts";
import type { Git } from "./git.ts";
import { addressesOf, remotesOf, withRealHost } from "./remote.ts";

export interface Check {
  name: string;
  state: "passing" | "failing" | "pending";
  url: string | null;
}

export interface PullRequest {
  number: number;
  url: string;
  state: "draft" | "open" | "merged" | "closed";
  checks: Check[];
}

const LIMITS = { cwd: "/", timeoutMs: 60_000, maxBytes: 16 * 1024 * 1024 };
const MAX_CHECKS = 200;
const MAX_CHECK_NAME_LENGTH = 200;
const OTHER_FORGES = /(^|\.)(gitlab\.|bitbucket\.org$|codeberg\.org$|sr\.ht$|azure\.com$)/;

/** As with git, the error text is only matched. */
const CAUSES: [RegExp, RefusalCode][] = [
  [/no pull requests found|Could not resolve to a PullRequest/, "no-such-pull-request"],
  [/gh auth login|HTTP 401|GH_TOKEN/, "gh-sign-in"],
  [/Draft pull requests are not supported/i, "gh-no-drafts"],
];

const text = z.string().nullish();
const CheckJson = z.object({
  name: text,
  context: text,
  conclusion: text,
  state: text,
  detailsUrl: text,
  targetUrl: text,
});
const StatusJson = z.object({
  number: z.int(),
  url: WebUrl,
  state: z.enum(["OPEN", "CLOSED", "MERGED"]),
  isDraft: z.boolean(),
  closedAt: text,
  headRefOid: z.string(),
  statusCheckRollup: z.array(CheckJson).nullable(),
});
const SourceJson = z.object({
  title: z.string(),
  headRefName: z.string(),
  baseRefName: RefName,
  headRepositoryOwner: z.object({ login: text }).nullable(),
  isCrossRepository: z.boolean(),
});

export class GitHub {
  private constructor(
    private login: Environment,
    /** Where branches are pushed, and where pull requests go. */
    private ours: Repository,
    private target: Repository,
  ) {}

  /** Null if the remote is not one that could be on GitHub. */
  static async of(git: Git): Promise<GitHub | null> {
    const remotes = await remotesOf(git);
    const ours = remotes && await repositoryOf(git, remotes.push);
    if (!ours || OTHER_FORGES.test(ours.host)) return null;
    const base = remotes.base === remotes.push ? ours : await repositoryOf(git, remotes.base);
    // `gh repo set-default` writes a repository's name here if no remote has its address.
    const chosen = git.setting(`remote.${remotes.base}.gh-resolved`);
    const target = (chosen && repositoryAt(`https://${ours.host}/${chosen}`)) || base;
    return new GitHub(git.login, ours, target?.host === ours.host ? target : ours);
  }

  get slug(): string {
    return `${this.target.host}/${this.target.owner}/${this.target.name}`;
  }

  /**
   * The branch's newest pull request, and the commit that it is at. One that was closed before
   * `madeAt` was of an earlier branch with the same name.
   */
  async find(branch: string, madeAt?: string): Promise<(PullRequest & { commit: string }) | null> {
    // gh would take a branch named like a number for a pull request's.
    const selector = /^#?\d+$/.test(branch) ? `${this.ours.owner}:${branch}` : this.#head(branch);
    const found = await this.#view(selector, StatusJson).catch((error) => {
      if (!isRefusal(error, "no-such-pull-request")) throw error;
    });
    if (!found || Date.parse(found.closedAt ?? "") < Date.parse(madeAt ?? "")) return null;
    const { number, url, state, isDraft, headRefOid: commit, statusCheckRollup } = found;
    const states = {
      OPEN: isDraft ? "draft" : "open",
      CLOSED: "closed",
      MERGED: "merged",
    } as const;
    const checks = (statusCheckRollup ?? []).map(checkOf)
      .sort((a, b) => Number(b.state === "failing") - Number(a.state === "failing"));
    return { number, url, state: states[state], commit, checks: checks.slice(0, MAX_CHECKS) };
  }

  async describe(
    number: number,
  ): Promise<{ title: string; head: string; base: string; isOurs: boolean }> {
    const found = await this.#view(String(number), SourceJson);
    const isOurs =
      found.headRepositoryOwner?.login?.toLowerCase() === this.ours.owner.toLowerCase() &&
      found.isCrossRepository === (this.ours !== this.target) &&
      RefName.safeParse(found.headRefName).success;
    return { title: found.title, head: found.headRefName, base: found.baseRefName, isOurs };
  }

  /** With `--head`, gh pushes nothing itself. */
  async createDraft(
    draft: { branch: string; base: string; title: string; body: string },
  ): Promise<void> {
    const { branch, base, title, body } = draft;
    const details = [
      `--head=${this.#head(branch)}`,
      `--base=${base}`,
      `--title=${title}`,
      "--body-file=-",
    ];
    await this.#gh(["create", "--draft", ...details], body);
  }

  #head(branch: string): string {
    return this.ours.owner === this.target.owner ? branch : `${this.ours.owner}:${branch}`;
  }

  async #view<Schema extends z.ZodObject>(
    selector: string,
    schema: Schema,
  ): Promise<z.infer<Schema>> {
    const output = await this.#gh(["view", `--json=${Object.keys(schema.shape)}`, "--", selector]);
    try {
      return schema.parse(JSON.parse(output));
    } catch {
      throw refusal("gh-failed");
    }
  }

  /** It runs outside the repository, so that nothing configured there reaches it. */
  async #gh([verb, ...args]: string[], input?: string): Promise<string> {
    const program = findProgram("gh", this.login);
    if (!program) throw refusal("gh-missing");
    const { end, stdout, stderr, trouble } = await run(program, {
      ...LIMITS,
      args: ["pr", verb, `--repo=${this.slug}`, ...args],
      env: ghEnvironment(this.login, this.target.host),
      input,
    });
    if (trouble) throw trouble;
    if (end !== 0) {
      throw refusal(CAUSES.find(([pattern]) => pattern.test(stderr))?.[1] ?? "gh-failed");
    }
    return stdout.toString();
  }
}

function checkOf(check: z.infer<typeof CheckJson>): Check {
  const outcome = check.conclusion || check.state || "PENDING";
  return {
    name: (check.name ?? check.context ?? "").slice(0, MAX_CHECK_NAME_LENGTH),
    state: ["SUCCESS", "NEUTRAL", "SKIPPED"].includes(outcome)
      ? "passing"
      : ["PENDING", "EXPECTED"].includes(outcome)
      ? "pending"
      : "failing",
    url: WebUrl.safeParse(check.detailsUrl ?? check.targetUrl).data ?? null,
  };
}

async function repositoryOf(git: Git, remote: string): Promise<Repository | null> {
  const repository = (await addressesOf(git, remote)).map(repositoryAt).find(Boolean);
  return repository ? withRealHost(repository, git.login) : null;
}
