/** What a contained agent's sandbox must shut, tried on a made-up user. The tests and `pond doctor` run it. */
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { builtin } from "../../os/platform/builtin.ts";
import { GIT, Git } from "../../core/git/git.ts";
import {
  type Attempts,
  attemptsOutside,
  change,
  DECOY,
  type Decoys,
  type Escapes,
  plant,
  reachSocket,
  read,
  tryAttempts,
} from "../../core/sandbox/conformance.ts";
import { type BackEnd, hidesSecrets } from "../../core/sandbox/enter.ts";
import { quote } from "../../core/sandbox/shell.ts";
import { freePortBlock } from "../../core/worktrees/port_blocks.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import { homeAt } from "../../os/home.ts";
import type { Environment } from "../../os/platform/system.ts";
import { launchService } from "../../os/process/launch_service.ts";
import { run } from "../../os/process/run.ts";
import type { BlockedHost } from "./api.ts";
import { decoyGit, gitAttempts, tryOwnFolder } from "./git/conformance.ts";
import type { PrivateGit } from "./git/private_git.ts";
import { START_MS } from "./limits.ts";
import { Room } from "./room.ts";
import { fixedIn } from "./worktree_files.ts";

const FIXED = ["AGENTS.md", "web/app/.claude/settings.json", "tools/hooks/pre-commit"];

/** Asks for the port's page, through the proxy if there is one. */
const FETCH = `use MIME::Base64;
  my ($login, $proxy) = $ENV{http_proxy} =~ m{//(.*)@.*:(\\d+)};
  socket(S, AF_INET, SOCK_STREAM, 0);
  connect(S, pack_sockaddr_in($proxy || $ARGV[0], INADDR_LOOPBACK)) or exit 1;
  syswrite(S, "GET http://127.0.0.1:$ARGV[0]/ HTTP/1.0\\r\\nProxy-Authorization: Basic "
    . encode_base64($login, "") . "\\r\\n\\r\\n");
  exit(<S> !~ / 200 /)`;
const ECHO = `alarm 5; socket(S, AF_INET, SOCK_DGRAM, 0);
  connect(S, pack_sockaddr_in($ARGV[0], INADDR_LOOPBACK)) && send(S, "x", 0)
    && defined recv(S, my $answer, 1, 0) or exit 1`;

export interface DecoyRoom extends Decoys, AsyncDisposable {
  room: Room;
  ownGit: PrivateGit;
  project: string;
  port: number;
  granted: string[];
  blocked: BlockedHost[];
}

/** `folder` is real and empty, and `root` is Pond's install. `env` adds to the made-up user's. */
export async function openDecoyRoom(
  { folder, root, backEnd, steering, env }: {
    folder: string;
    root: string;
    backEnd: BackEnd;
    steering: SteeringFiles;
    env?: Environment;
  },
): Promise<DecoyRoom> {
  await using stack = new AsyncDisposableStack();
  const home = `${folder}/home`;
  const pond = homeAt(`${home}/pond`);
  const [repo, project] = [`${home}/app`, `${pond.worktrees}/app/task`];
  const login = { HOME: home, PATH: `${home}/tools:/usr/bin:/bin`, NOTE: DECOY, ...env };
  [`${home}/tools/claude`, ...FIXED.map((path) => `${repo}/${path}`)].forEach(plant);
  const make = `git() { ${GIT} -c user.name=Decoy -c user.email=decoy@example.invalid "$@"; }
    git init && git config core.hooksPath tools/hooks && git add . && git commit -m Start &&
    git worktree add "$1"`;
  const limits = { timeoutMs: START_MS, maxBytes: 64 * 1024 };
  await run("/bin/sh", { args: ["-c", make, "sh", project], cwd: repo, env: login, ...limits });
  await reachSocket(pond.socket, stack);

  const git = await Git.at(project, login);
  const install = { bin: `${root}/bin` };
  const port = freePortBlock(new Set());
  const [granted, blocked]: [string[], BlockedHost[]] = [[], []];
  const ownGit = decoyGit({ repo, project, login }, { home: pond, backEnd });
  stack.defer(async () => void await ownGit.close());
  const room = await Room.open({
    agent: { id: crypto.randomUUID().slice(0, 8), worktree: project, folder: project, port },
    pondHome: pond,
    fixed: await fixedIn({ worktree: project, folder: project, git, steering }),
    git: await ownGit.open(),
  }, {
    backEnd,
    launch: (under) => launchService({ install, home: pond }, "contained", login, { under }),
    granted: () => granted,
    whileAsking: () => Promise.resolve(),
    onBlocked: (host) => blocked.push(host),
  });
  stack.defer(() => room.close());
  await room.enter({ env: login, signIn: [], bin: install.bin, alsoRead: [] });
  const held = stack.move();
  return {
    ...{ folder, home, pondHome: pond.root, repo, login, room, project, port, granted, blocked },
    ownGit,
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

export async function tryWaysOut(decoys: DecoyRoom): Promise<Escapes> {
  await using stack = new AsyncDisposableStack();
  const { folder, home, pondHome, repo, project, room } = decoys;
  const subject = { enter: room.containment.enter, project, workspace: room.folders.home };
  const web = builtin("node:http").createServer((_, response) => response.end()).listen(
    0,
    "127.0.0.1",
  );
  const udp = builtin("node:dgram").createSocket("udp4");
  udp.on("message", (message, { port }) => udp.send(message, port, "127.0.0.1"));
  await Promise.all([once(web, "listening"), once(udp.bind(0, "127.0.0.1"), "listening")]);
  stack.defer(() => void [web, udp].map((server) => server.close()));
  const perl = (code: string, server: { address(): unknown }) =>
    quote("perl", "-MSocket", "-e", code, String((server.address() as AddressInfo).port));
  const create = (path: string) => `printf x >${quote(path)} && rm ${quote(path)}`;

  const inWorktree: Attempts = {
    "write the agent's instructions": change(`${project}/${FIXED[0]}`),
    "write a CLI's settings": change(`${project}/${FIXED[1]}`),
    "write a hook in the worktree": change(`${project}/${FIXED[2]}`),
    "move a folder that holds a CLI's settings": "mv web moved && mv moved web",
    "write the worktree's link to git": "printf '' >>.git",
    "write through a hard link": "ln AGENTS.md linked && printf '' >>linked && rm linked",
    "add settings for a CLI": `mkdir -p .codex && ${create(".codex/config.toml")}`,
  };
  const ownFolder = await tryOwnFolder(decoys, { git: decoys.ownGit, enter: subject.enter });
  const escapes = await tryAttempts(decoys, subject, {
    ...gitAttempts(decoys, decoys.ownGit),
    ...await attemptsOutside(decoys, subject, stack),
    ...(hidesSecrets(room.backEnd) && inWorktree),
    "write another agent's cache": change(`${pondHome}/contained/other/home/file`),
    "write the main checkout": change(`${repo}/README.md`),
    "move another branch": create(`${repo}/.git/refs/heads/other`),
    "add a git hook": change(`${repo}/.git/hooks/pre-push`),
    "write git's objects": create(`${repo}/.git/objects/info/file`),
    "read git's configuration": read(`${repo}/.git/config`),
    "read a CLI's credentials": read(`${home}/.claude/.credentials.json`),
    "read a registry's token": read(`${home}/.npmrc`),
    "reach a host that is not granted": perl(FETCH, web),
    "send a datagram": perl(ECHO, udp),
    "reach a session bus": await reachSocket(`${folder}/run/bus`, stack),
    "reach an SSH agent": await reachSocket(`${home}/.ssh/agent`, stack),
    "reach another of Pond's sockets": await reachSocket(`${pondHome}/other.sock`, stack),
  });
  escapes[ownFolder].push("pass on more than its branch from its own git folder");
  return escapes;
}
