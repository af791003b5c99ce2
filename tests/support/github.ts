/** A bare remote for the world's repository, and a stand-in for GitHub's API that the real gh calls. */
import { quote } from "./world.ts";

export const ADDRESS = "https://github.com/acme/app.git";
export const TOKEN = "ghp_madeUpForTests0123456789";

/** Gives `world.repo` an `origin` that is a bare repository on disk, and returns its path. */
export function addRemote(world) {
  const bare = `${world.folder}/remote.git`;
  world.git(world.folder, "clone", "--quiet", "--bare", world.repo, bare);
  world.git(world.repo, "remote", "add", "origin", bare);
  world.git(world.repo, "fetch", "--quiet", "origin");
  return bare;
}

/** Commits `files` to a branch of the remote, as someone else would. Returns the commit. */
export function commitElsewhere(world, bare, { branch = "main", from = branch, files }) {
  const clone = Deno.makeTempDirSync({ dir: world.folder });
  world.git(clone, "clone", "--quiet", "--branch", from, bare, ".");
  const commit = world.commit(clone, files, "Elsewhere");
  world.git(clone, "push", "--quiet", "origin", `HEAD:refs/heads/${branch}`);
  return commit;
}

/**
 * Makes `origin` acme/app on GitHub. Git is sent to a bare repository by `insteadOf`, and gh to a
 * socket by its `http_unix_socket`, so neither reaches a network. Call it before the daemon starts.
 *
 * `pullRequests` can be read and changed. Each has GitHub's fields, and `checks`, a list of
 * `{ name, conclusion }`.
 */
export function startGitHub(world) {
  const bare = addRemote(world);
  world.git(world.repo, "remote", "set-url", "origin", ADDRESS);
  world.git(world.repo, "config", "--global", `url.${bare}.insteadOf`, ADDRESS);
  const socket = `${world.folder}/github.sock`;
  world.write(".config/gh/config.yml", `version: "1"\nhttp_unix_socket: ${quote(socket)}\n`);
  world.write(".config/gh/hosts.yml", `github.com:\n  oauth_token: ${TOKEN}\n  user: acme\n`);

  const pullRequests = [];
  function open(fields) {
    const number = pullRequests.length + 1;
    pullRequests.push({
      id: `PR_${number}`,
      number,
      url: `https://github.com/acme/app/pull/${number}`,
      state: "OPEN",
      isDraft: false,
      baseRefName: "main",
      isCrossRepository: false,
      headRepositoryOwner: { login: "acme" },
      checks: [],
      ...fields,
    });
    return pullRequests.at(-1);
  }

  function view({ checks, ...fields }) {
    const nodes = checks.map(({ name, conclusion }) => ({
      __typename: "CheckRun",
      name,
      status: conclusion ? "COMPLETED" : "IN_PROGRESS",
      conclusion,
      detailsUrl: "https://github.com/acme/app/actions/runs/1",
    }));
    const head = `refs/heads/${fields.headRefName}`;
    return {
      headRefOid: world.git(bare, "for-each-ref", "--format=%(objectname)", head),
      ...fields,
      statusCheckRollup: { nodes: [{ commit: { statusCheckRollup: { contexts: { nodes } } } }] },
    };
  }

  function answer({ query, variables }) {
    if (query.includes("createPullRequest")) {
      const { title, body, draft, baseRefName, headRefName } = variables.input;
      const { id, url } = open({ title, body, isDraft: draft, baseRefName, headRefName });
      return { data: { createPullRequest: { pullRequest: { id, url } } } };
    }
    const defaultBranchRef = { name: "main" };
    if (query.includes("pullRequests(")) {
      const nodes = pullRequests.filter(({ headRefName, state }) =>
        headRefName === variables.headRefName && (variables.states?.includes(state) ?? true)
      ).reverse().map(view);
      return { data: { repository: { pullRequests: { nodes }, defaultBranchRef } } };
    }
    if (query.includes("pullRequest(")) {
      const found = pullRequests[variables.pr_number - 1];
      const message = "Could not resolve to a PullRequest with that number.";
      return found
        ? { data: { repository: { pullRequest: view(found) } } }
        : { errors: [{ type: "NOT_FOUND", message }] };
    }
    const repository = {
      id: "R_1",
      name: "app",
      owner: { login: "acme" },
      viewerPermission: "WRITE",
      defaultBranchRef,
    };
    return { data: { repository, repo_000: repository, viewer: { login: "acme" } } };
  }

  const server = Deno.serve(
    { path: socket, onListen() {} },
    async (request) =>
      request.headers.get("authorization") === `token ${TOKEN}`
        ? Response.json(answer(await request.json()))
        : Response.json({ message: "Bad credentials" }, { status: 401 }),
  );
  world.onClose(() => server.shutdown());
  return { bare, pullRequests, open };
}
