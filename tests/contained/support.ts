import { sandboxSystem } from "../../lib/os/platform/sandbox.ts";

export const SECRET = "made-up-secret-0451";
export const bash = (command) => ({ tool: "Bash", input: { command } });

/** What a daemon picks where all of them work. */
export const IS_APART = sandboxSystem.backEnds[0] === "bubblewrap";

/** A server of the test's own, outside any sandbox. `hits` has the paths that it was asked for. */
export function standIn(
  world,
  { hostname = "127.0.0.1", answer = () => new Response("hello") } = {},
) {
  const hits = [];
  const server = Deno.serve({ hostname, port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    hits.push(pathname);
    return answer(pathname);
  });
  world.onClose(() => server.shutdown());
  return { origin: `http://${hostname}:${server.addr.port}`, port: server.addr.port, hits };
}

/** An npm registry with one package, `greeting`. Returns the files of a project that needs it. */
export function npmRegistry(world) {
  const folder = `${world.folder}/registry`;
  world.write(`${folder}/package/package.json`, '{"name":"greeting","version":"1.0.0"}');
  world.write(`${folder}/package/index.js`, 'module.exports = "Hello";');
  const tarball = new Deno.Command("tar", { args: ["-cz", "package"], cwd: folder }).outputSync();
  const registry = standIn(world, { answer: () => new Response(tarball.stdout) });
  const manifest = { name: "app", dependencies: { greeting: "1.0.0" } };
  const greeting = { version: "1.0.0", resolved: `${registry.origin}/greeting-1.0.0.tgz` };
  const files = {
    "package.json": JSON.stringify({ ...manifest, scripts: { test: "node test.js" } }),
    "package-lock.json": JSON.stringify({
      lockfileVersion: 3,
      packages: { "": manifest, "node_modules/greeting": greeting },
    }),
    ".npmrc": `registry=${registry.origin}\naudit=false\nfund=false\nupdate-notifier=false\n`,
    ".gitignore": "node_modules\n",
  };
  return { ...registry, files };
}
