/** A project that depends on made-up packages, which a registry of the world's own serves. */
import { createHash } from "node:crypto";

/** Each package is its `files` and the rest of its package.json. Returns the project's files. */
export function npmProject(world, packages, scripts = {}) {
  const tarballs = new Map();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => new Response(tarballs.get(url), { status: tarballs.has(url) ? 200 : 404 }),
  );
  world.onClose(() => server.shutdown());
  const origin = `http://127.0.0.1:${server.addr.port}`;
  const manifest = { name: "app", dependencies: {} };
  const locked = { "": manifest };
  for (const [name, { files, ...rest }] of Object.entries(packages)) {
    const cwd = Deno.makeTempDirSync({ dir: world.folder });
    const own = JSON.stringify({ name, version: "1.0.0", ...rest });
    for (const [path, text] of Object.entries({ ...files, "package.json": own })) {
      world.write(`${cwd}/package/${path}`, text);
    }
    const { stdout } = new Deno.Command("tar", { args: ["-cz", "package"], cwd }).outputSync();
    Deno.removeSync(cwd, { recursive: true });
    const resolved = `${origin}/${name}-1.0.0.tgz`;
    tarballs.set(resolved, stdout);
    manifest.dependencies[name] = "1.0.0";
    locked[`node_modules/${name}`] = {
      version: "1.0.0",
      resolved,
      integrity: `sha512-${createHash("sha512").update(stdout).digest("base64")}`,
      hasInstallScript: rest.scripts && true,
      bin: rest.bin,
    };
  }
  const files = {
    "package.json": JSON.stringify({ ...manifest, scripts }),
    "package-lock.json": JSON.stringify({ name: "app", lockfileVersion: 3, packages: locked }),
    ".npmrc": `registry=${origin}\naudit=false\nfund=false\nupdate-notifier=false\n`,
    ".gitignore": "node_modules\n",
  };
  return { files };
}
