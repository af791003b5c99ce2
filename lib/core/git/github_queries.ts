/** What Pond asks GitHub, each with the shape of its answer. */
import * as z from "zod";
import { ObjectId, RefName, WebUrl } from "../../base/text/checked.ts";

const text = z.string().nullish();
const count = z.int().nullish();
const Author = z.object({ login: z.string() }).nullable();
const Commit = z.object({ oid: ObjectId }).nullable();

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const PAGE = "pageInfo { hasNextPage endCursor }";

/** GitHub gives a null for an entry that the user may not see. */
function page<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return z.object({
    nodes: z.array(node.nullable()).transform((nodes) => nodes.filter((node) => node !== null)),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });
}

export interface Query<Answer> {
  query: string;
  schema: z.ZodType<{ repository: Answer }>;
}

function inRepository<Answer>(
  variables: string,
  fields: string,
  answer: z.ZodType<Answer>,
): Query<Answer> {
  return {
    query: `query($owner: String!, $name: String!${variables}) {
      repository(owner: $owner, name: $name) { ${fields} }
    }`,
    schema: z.object({ repository: answer }),
  };
}

function inPullRequest<Answer>(variables: string, fields: string, answer: z.ZodType<Answer>) {
  return inRepository(
    `, $number: Int!${variables}`,
    `pullRequest(number: $number) { ${fields} }`,
    z.object({ pullRequest: answer }).transform(({ pullRequest }) => pullRequest as Answer),
  );
}

export const REPOSITORY = inRepository(
  "",
  "id squashMergeAllowed mergeCommitAllowed rebaseMergeAllowed",
  z.object({
    id: z.string(),
    squashMergeAllowed: z.boolean(),
    mergeCommitAllowed: z.boolean(),
    rebaseMergeAllowed: z.boolean(),
  }),
);

const State = z.enum(["OPEN", "CLOSED", "MERGED"]);

export const OF_BRANCH = inRepository(
  ", $branch: String!, $after: String",
  `pullRequests(headRefName: $branch, first: 100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {
    nodes { number state closedAt isCrossRepository headRepositoryOwner { login } } ${PAGE}
  }`,
  z.object({
    pullRequests: page(z.object({
      number: z.int(),
      state: State,
      closedAt: text,
      isCrossRepository: z.boolean(),
      headRepositoryOwner: Author,
    })),
  }).transform(({ pullRequests }) => pullRequests),
);

const CHECKS = `commits(last: 1) { nodes { commit { statusCheckRollup {
  contexts(first: 100, after: $after) {
    nodes {
      ... on CheckRun {
        name conclusion detailsUrl databaseId title summary
        checkSuite { app { slug } workflowRun { event workflow { name } } }
      }
      ... on StatusContext { context state targetUrl description createdAt }
    } ${PAGE}
  }
} } } }`;
const CheckNode = z.object({
  name: text,
  conclusion: text,
  detailsUrl: text,
  databaseId: count,
  title: text,
  summary: text,
  checkSuite: z.object({
    app: z.object({ slug: z.string() }).nullable(),
    workflowRun: z.object({ event: z.string(), workflow: z.object({ name: z.string() }) })
      .nullable(),
  }).optional(),
  context: text,
  state: text,
  targetUrl: text,
  description: text,
  createdAt: text,
});
export type CheckNode = z.infer<typeof CheckNode>;
const Checks = z.object({
  nodes: z.array(z.object({
    commit: z.object({ statusCheckRollup: z.object({ contexts: page(CheckNode) }).nullable() }),
  })),
}).transform(({ nodes }): Page<CheckNode> =>
  nodes[0]?.commit.statusCheckRollup?.contexts ??
    { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } }
);

const SAID = "id author { login } body";
const Said = z.object({ id: z.string(), author: Author, body: z.string() });
export type Said = z.infer<typeof Said>;

const THREADS = `reviewThreads(first: 100, after: $after) {
  nodes {
    id isResolved path diffSide line startLine originalLine originalStartLine
    comments(last: 50) { nodes { ${SAID} state originalCommit { oid } } ${PAGE} }
  } ${PAGE}
}`;
const ThreadNode = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  diffSide: z.enum(["LEFT", "RIGHT"]),
  line: count,
  startLine: count,
  originalLine: count,
  originalStartLine: count,
  comments: page(Said.extend({ state: z.string(), originalCommit: Commit })),
});
export type ThreadNode = z.infer<typeof ThreadNode>;

const PullRequestNode = z.object({
  id: z.string(),
  number: z.int(),
  url: WebUrl,
  title: z.string(),
  state: State,
  isDraft: z.boolean(),
  reviewDecision: text,
  mergeable: z.string(),
  mergeCommit: Commit,
  baseRefName: RefName,
  headRefName: z.string(),
  headRefOid: ObjectId,
  headRepository: z.object({ name: z.string(), viewerPermission: text }).nullable(),
  headRepositoryOwner: Author,
  isCrossRepository: z.boolean(),
  maintainerCanModify: z.boolean(),
  latestReviews: page(Said.extend({ state: z.string() })),
  comments: page(Said.extend({ isMinimized: z.boolean() })),
  commits: Checks,
  reviewThreads: page(ThreadNode),
});
export type PullRequestNode = z.infer<typeof PullRequestNode>;

/** With the first page of its checks and of its threads. */
export const PULL_REQUEST = inPullRequest(
  ", $after: String",
  `id number url title state isDraft reviewDecision mergeable mergeCommit { oid }
  baseRefName headRefName headRefOid isCrossRepository maintainerCanModify
  headRepository { name viewerPermission } headRepositoryOwner { login }
  latestReviews(first: 100) { nodes { ${SAID} state } ${PAGE} }
  comments(last: 50) { nodes { ${SAID} isMinimized } ${PAGE} }
  ${CHECKS} ${THREADS}`,
  PullRequestNode,
);

export const MORE_CHECKS = inPullRequest(
  ", $after: String",
  CHECKS,
  z.object({ commits: Checks }).transform(({ commits }) => commits),
);

export const MORE_THREADS = inPullRequest(
  ", $after: String",
  THREADS,
  z.object({ reviewThreads: page(ThreadNode) }).transform(({ reviewThreads }) => reviewThreads),
);

export const ISSUE = inRepository(
  ", $number: Int!",
  "issue(number: $number) { title body authorAssociation }",
  z.object({
    issue: z.object({ title: z.string(), body: z.string(), authorAssociation: z.string() }),
  }).transform(({ issue }) => issue),
);

/** A mutation whose one argument is `$input`. */
export function mutation(
  name: "createPullRequest" | "markPullRequestReadyForReview" | "mergePullRequest",
): string {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
  return `mutation($input: ${type}!) { done: ${name}(input: $input) { pullRequest { number } } }`;
}

export const Done = z.object({ done: z.object({ pullRequest: z.object({ number: z.int() }) }) });
