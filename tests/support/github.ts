/** A bare remote for the world's repository, and a stand-in for GitHub's API that the real gh calls. */
import assert from "node:assert/strict";
import { gitHubApi } from "./github_api.ts";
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
 */
export function startGitHub(world) {
  const bare = addRemote(world);
  world.git(world.repo, "remote", "set-url", "origin", ADDRESS);
  world.git(world.repo, "config", "--global", `url.${bare}.insteadOf`, ADDRESS);
  const socket = `${world.folder}/github.sock`;
  world.write(".config/gh/config.yml", `version: "1"\nhttp_unix_socket: ${quote(socket)}\n`);
  world.write(".config/gh/hosts.yml", `github.com:\n  oauth_token: ${TOKEN}\n  user: acme\n`);

  const { github, answer } = gitHubApi(world, bare);
  const server = Deno.serve(
    { path: socket, onListen() {} },
    (request) =>
      request.headers.get("authorization") === `token ${TOKEN}`
        ? answer(request)
        : Response.json({ message: "Bad credentials" }, { status: 401 }),
  );
  world.onClose(async () => {
    await server.shutdown();
    assert.deepEqual(github.faults, [], "a query or a reply broke GitHub's schema");
  });
  return Object.assign(github, { bare });
}
