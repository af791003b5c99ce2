/** A project's pull requests and issues. */
import { type Repository, repositoryAt } from "./address.ts";
import { Gh } from "./gh.ts";
import type { Git } from "./git.ts";
import * as queries from "./github_queries.ts";
import type { Page, PullRequestNode, Query } from "./github_queries.ts";
import { endOfLog, pullRequestOf, type WholePullRequest } from "./pull_request.ts";
import { addressesOf, remotesOf, withRealHost } from "./remote.ts";

/** Of a hundred entries each. */
const MAX_PAGES = 10;
const OTHER_FORGES = /(^|\.)(gitlab\.|bitbucket\.org$|codeberg\.org$|sr\.ht$|azure\.com$)/;

export type MergeMethod = "SQUASH" | "MERGE" | "REBASE";

export interface Issue {
  title: string;
  body: string;
  /** Whether its author has no part in the repository. */
  isStrangers: boolean;
}

export class GitHub {
  private constructor(
    private gh: Gh,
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
    return new GitHub(
      new Gh(git.login, ours.host),
      ours,
      target?.host === ours.host ? target : ours,
    );
  }

  get slug(): string {
    return `${this.target.host}/${this.target.owner}/${this.target.name}`;
  }

  /** Whether `address` is that of the repository whose pull requests and issues these are. */
  isAt(address: string): boolean {
    const { host, owner, name } = repositoryAt(address) ?? {};
    return `${host}/${owner}/${name}`.toLowerCase() === this.slug.toLowerCase();
  }

  /**
   * The branch's open pull request, or else its newest. One that was closed before `madeAt` was of
   * an earlier branch with the same name.
   */
  async find(branch: string, madeAt?: string): Promise<WholePullRequest | null> {
    const ours = (await this.#all(queries.OF_BRANCH, { branch })).filter((it) => this.#isOurs(it));
    const found = ours.find(({ state }) => state === "OPEN") ?? ours[0];
    if (!found || Date.parse(found.closedAt ?? "") < Date.parse(madeAt ?? "")) return null;
    return this.pullRequest(found.number);
  }

  async pullRequest(number: number): Promise<WholePullRequest> {
    const node = await this.#ask(queries.PULL_REQUEST, { number });
    const [checks, threads] = await Promise.all([
      this.#all(queries.MORE_CHECKS, { number }, node.commits),
      this.#all(queries.MORE_THREADS, { number }, node.reviewThreads),
    ]);
    return pullRequestOf(node, { checks, threads, isOurs: this.#isOurs(node) });
  }

  async issue(number: number): Promise<Issue> {
    const { title, body, authorAssociation } = await this.#ask(queries.ISSUE, { number });
    return { title, body, isStrangers: !/^(OWNER|MEMBER|COLLABORATOR)$/.test(authorAssociation) };
  }

  async endOfLog(job: number): Promise<string> {
    const { owner, name } = this.target;
    return endOfLog(await this.gh.read(`repos/${owner}/${name}/actions/jobs/${job}/logs`));
  }

  async mergeMethods(): Promise<MergeMethod[]> {
    const allowed = await this.#ask(queries.REPOSITORY, {});
    return [
      ...allowed.squashMergeAllowed ? ["SQUASH" as const] : [],
      ...allowed.mergeCommitAllowed ? ["MERGE" as const] : [],
      ...allowed.rebaseMergeAllowed ? ["REBASE" as const] : [],
    ];
  }

  async create(
    wanted: { branch: string; base: string; title: string; body: string; draft: boolean },
  ): Promise<void> {
    const { branch, base, ...rest } = wanted;
    await this.#change("createPullRequest", {
      ...rest,
      repositoryId: (await this.#ask(queries.REPOSITORY, {})).id,
      baseRefName: base,
      headRefName: this.ours.owner === this.target.owner ? branch : `${this.ours.owner}:${branch}`,
    });
  }

  markReady({ id }: WholePullRequest): Promise<void> {
    return this.#change("markPullRequestReadyForReview", { pullRequestId: id });
  }

  /** GitHub refuses if the branch is no longer at that pull request's `commit`. */
  merge({ id, commit }: WholePullRequest, mergeMethod: MergeMethod): Promise<void> {
    return this.#change("mergePullRequest", {
      pullRequestId: id,
      expectedHeadOid: commit,
      mergeMethod,
    });
  }

  #isOurs(node: Pick<PullRequestNode, "headRepositoryOwner" | "isCrossRepository">): boolean {
    const { host, owner, name } = this.ours;
    return node.headRepositoryOwner?.login.toLowerCase() === owner.toLowerCase() &&
      node.isCrossRepository !== this.isAt(`https://${host}/${owner}/${name}`);
  }

  async #ask<Answer>({ query, schema }: Query<Answer>, variables: object): Promise<Answer> {
    const { owner, name } = this.target;
    return (await this.gh.ask(query, { owner, name, ...variables }, schema)).repository;
  }

  async #all<Node>(query: Query<Page<Node>>, variables: object, first?: Page<Node>) {
    let page = first ?? await this.#ask(query, variables);
    const nodes = [...page.nodes];
    for (let pages = 1; page.pageInfo.hasNextPage && pages < MAX_PAGES; pages++) {
      page = await this.#ask(query, { ...variables, after: page.pageInfo.endCursor });
      nodes.push(...page.nodes);
    }
    return nodes;
  }

  async #change(name: Parameters<typeof queries.mutation>[0], input: object): Promise<void> {
    await this.gh.ask(queries.mutation(name), { input }, queries.Done);
  }
}

async function repositoryOf(git: Git, remote: string): Promise<Repository | null> {
  const repository = (await addressesOf(git, remote)).map(repositoryAt).find(Boolean);
  return repository ? withRealHost(repository, git.login) : null;
}
