/**
 * A stand-in for GitHub's API. It runs each query against GitHub's published schema, so a query or a
 * reply that the schema does not allow fails the test. It also keeps GitHub's rules for paging.
 */
import { join } from "node:path";
import { ROOT } from "./install.ts";

const MAX_PAGE = 100;
const URL_OF = "https://github.com/acme/app";

let loaded;

/** Only a test that calls the API pays for reading the schema. */
function load() {
  return loaded ??= import("graphql").then((graphql) => {
    const path = join(ROOT, "node_modules/@octokit/graphql-schema/schema.graphql");
    const options = { assumeValid: true, noLocation: true };
    return { graphql, schema: graphql.buildSchema(Deno.readTextFileSync(path), options) };
  });
}

/** What GitHub itself would say. Any other error is the stand-in's or the query's fault. */
class Said extends Error {}

function connection(all) {
  return ({ first, last, after }) => {
    if (!((first ?? last) <= MAX_PAGE)) {
      throw new Error("A connection needs first or last, to 100.");
    }
    const start = last ? Math.max(0, all.length - last) : after ? Number(atob(after)) : 0;
    const nodes = all.slice(start, start + (first ?? last));
    const end = start + nodes.length;
    const endCursor = nodes.length > 0 ? btoa(`${end}`) : null;
    return {
      nodes,
      totalCount: all.length,
      pageInfo: { hasNextPage: end < all.length, endCursor },
    };
  };
}

const user = (login) => ({ __typename: "User", login });
const said = (id, { author = "reviewer", ...fields }) => ({ id, author: user(author), ...fields });

function checkNode({ context, workflow = "CI", log: _, ...fields }, index) {
  if (context) return { __typename: "StatusContext", context, ...fields };
  return {
    __typename: "CheckRun",
    databaseId: index + 1,
    detailsUrl: `${URL_OF}/actions/runs/1`,
    checkSuite: {
      app: { slug: "github-actions" },
      workflowRun: { event: "pull_request", workflow: { name: workflow } },
    },
    ...fields,
  };
}

/**
 * `github` can be read and changed. A pull request has GitHub's fields, and lists of `checks`
 * (`{ name, conclusion, log }`), `threads` (`{ path, line, body }`), `reviews` and `comments`.
 */
export function gitHubApi(world, bare) {
  const github = { pullRequests: [], issues: [], hasDrafts: true, isDown: false, faults: [], open };
  const { pullRequests } = github;

  function open(fields) {
    const number = pullRequests.length + 1;
    pullRequests.push({
      id: `PR_${number}`,
      number,
      url: `${URL_OF}/pull/${number}`,
      title: "Untitled",
      state: "OPEN",
      isDraft: false,
      mergeable: "MERGEABLE",
      maintainerCanModify: false,
      baseRefName: "main",
      isCrossRepository: false,
      headRepositoryOwner: { login: "acme" },
      checks: [],
      threads: [],
      reviews: [],
      comments: [],
      ...fields,
    });
    return pullRequests.at(-1);
  }

  function headOf({ headRefOid, headRefName, isCrossRepository, number }) {
    const ref = isCrossRepository ? `refs/pull/${number}/head` : `refs/heads/${headRefName}`;
    return headRefOid ??
      (world.git(bare, "for-each-ref", "--format=%(objectname)", ref) || "0".repeat(40));
  }

  function view(pullRequest) {
    const { checks, threads, reviews, comments, headRepositoryOwner } = pullRequest;
    const statusCheckRollup = checks.length
      ? { contexts: connection(checks.map(checkNode)) }
      : null;
    const thread = ({ body, author, commit, replies = [], ...fields }, index) => ({
      id: `T_${index}`,
      isResolved: false,
      diffSide: "RIGHT",
      comments: connection(
        [{ body, author }, ...replies].map((comment, reply) =>
          said(`T_${index}_${reply}`, {
            state: "SUBMITTED",
            originalCommit: commit && { oid: commit },
            ...comment,
          })
        ),
      ),
      ...fields,
    });
    return {
      ...pullRequest,
      headRefOid: () => headOf(pullRequest),
      headRepositoryOwner: user(headRepositoryOwner.login),
      headRepository: { name: "app", viewerPermission: "READ" },
      commits: connection([{ commit: { statusCheckRollup } }]),
      reviewThreads: connection(threads.map(thread)),
      latestReviews: connection(reviews.map((it, i) => said(`R_${i}`, { body: "", ...it }))),
      comments: connection(comments.map((it, i) => said(`C_${i}`, { isMinimized: false, ...it }))),
    };
  }

  const byId = (id) => pullRequests.find((pullRequest) => pullRequest.id === id);
  const missing = (what) =>
    Promise.reject(new Said(`Could not resolve to ${what} with that number.`));
  const repository = {
    id: "R_1",
    squashMergeAllowed: true,
    mergeCommitAllowed: true,
    rebaseMergeAllowed: false,
    pullRequest: ({ number }) =>
      pullRequests[number - 1] ? view(pullRequests[number - 1]) : missing("a PullRequest"),
    pullRequests: ({ headRefName, ...paging }) =>
      connection(pullRequests.filter((it) => it.headRefName === headRefName).reverse().map(view))(
        paging,
      ),
    issue({ number }) {
      const issue = github.issues.find((issue) => issue.number === number);
      return issue ? { authorAssociation: "MEMBER", ...issue } : missing("an Issue");
    },
  };
  const rootValue = {
    repository: () => repository,
    createPullRequest({ input: { title, body, draft, baseRefName, headRefName } }) {
      if (draft && !github.hasDrafts) {
        throw new Said("Draft pull requests are not supported in this repository.");
      }
      return { pullRequest: view(open({ title, body, isDraft: draft, baseRefName, headRefName })) };
    },
    markPullRequestReadyForReview: ({ input }) => ({
      pullRequest: view(Object.assign(byId(input.pullRequestId), { isDraft: false })),
    }),
    mergePullRequest({ input: { pullRequestId, expectedHeadOid, mergeMethod } }) {
      const found = byId(pullRequestId);
      const [head, base] = [headOf(found), `refs/heads/${found.baseRefName}`];
      if (expectedHeadOid && expectedHeadOid !== head) {
        throw new Said("Head branch was modified. Review and try the merge again.");
      }
      const tree = world.git(bare, "merge-tree", "--write-tree", base, head);
      const parents = ["-p", base, ...mergeMethod === "MERGE" ? ["-p", head] : []];
      const oid = world.git(bare, "commit-tree", ...parents, "-m", found.title, tree);
      world.git(bare, "update-ref", base, oid);
      world.git(bare, "update-ref", `refs/pull/${found.number}/head`, head);
      const closedAt = new Date().toISOString();
      Object.assign(found, { state: "MERGED", headRefOid: head, mergeCommit: { oid }, closedAt });
      return { pullRequest: view(found) };
    },
  };

  async function answer(request) {
    if (github.isDown) return Response.json({ message: "Unavailable" }, { status: 503 });
    const job = request.url.match(/\/repos\/acme\/app\/actions\/jobs\/(\d+)\/logs$/)?.[1];
    if (job) {
      const log = pullRequests.at(-1).checks[job - 1]?.log;
      return log ? new Response(log) : Response.json({ message: "Not Found" }, { status: 404 });
    }
    const [{ query, variables }, { graphql, schema }] = await Promise.all([request.json(), load()]);
    const result = await graphql.graphql({
      schema,
      source: query,
      variableValues: variables,
      rootValue,
    });
    const faults = result.errors?.filter(({ originalError }) => !(originalError instanceof Said));
    github.faults.push(...faults?.map(String) ?? []);
    return Response.json(result);
  }

  return { github, answer };
}
