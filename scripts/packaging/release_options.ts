import { resolve } from "node:path";
import arg from "arg";
import { ROOT } from "./run.ts";
import { HOST, type Target, TARGETS } from "./targets.ts";

export const HELP = `Usage: scripts/release [OPTIONS] [OWNER/NAME]

Writes archives, SHA256SUMS and a Homebrew tap for a release from that GitHub repository, which is
GITHUB_REPOSITORY by default.

  --out FOLDER           Where to write them (dist.release)
  --target TARGET        Compile only for this, and may be repeated:
                         ${TARGETS.map(({ name }) => name).join(", ")}
  --bundled              Compile nothing, and archive what scripts/build makes for this computer
  --collect              Build nothing, and list the archives that are in the folder
  --identity NAME        Sign Pond.app with this Developer ID Application certificate
  --notary-profile NAME  Notarize it with these saved notarytool credentials`;

export class UsageError extends Error {}

export interface ReleaseOptions {
  repository: string;
  out: string;
  /** To compile for. */
  targets: Target[];
  bundled: boolean;
  identity?: string;
  notaryProfile?: string;
}

export function parseOptions(argv: string[], env: Record<string, string>): ReleaseOptions | "help" {
  const flags = parse(argv);
  if (flags["--help"]) return "help";
  const [repository = env.GITHUB_REPOSITORY, ...more] = flags._;
  if (more.length > 0 || !/^[a-z\d][\w-]*\/(?!\.+$)[\w.-]+$/i.test(repository ?? "")) {
    throw new UsageError("Name the GitHub repository as OWNER/NAME, or set GITHUB_REPOSITORY.");
  }
  const modes = (["--target", "--bundled", "--collect"] as const).filter((flag) => flags[flag]);
  if (modes.length > 1) throw new UsageError(`${modes.join(" and ")} exclude each other.`);
  const compiles = !flags["--bundled"] && !flags["--collect"];
  const targets = flags["--target"]?.map(targetNamed) ?? (compiles ? TARGETS : []);
  const { "--identity": identity, "--notary-profile": notaryProfile } = flags;
  if (identity === "" || notaryProfile === "") {
    throw new UsageError("--identity and --notary-profile cannot be empty.");
  }
  if (notaryProfile && !identity) throw new UsageError("--notary-profile needs --identity.");
  if (identity && (HOST.os !== "darwin" || !targets.some(({ os }) => os === "darwin"))) {
    throw new UsageError("--identity signs Pond.app, so it needs a Mac and a darwin target.");
  }
  return {
    repository,
    out: resolve(flags["--out"] ?? `${ROOT}/dist.release`),
    targets,
    bundled: flags["--bundled"] ?? false,
    identity,
    notaryProfile,
  };
}

function parse(argv: string[]) {
  try {
    return arg({
      "--out": String,
      "--target": [String],
      "--bundled": Boolean,
      "--collect": Boolean,
      "--identity": String,
      "--notary-profile": String,
      "--help": Boolean,
    }, { argv });
  } catch (error) {
    throw error instanceof arg.ArgError ? new UsageError(error.message) : error;
  }
}

function targetNamed(wanted: string): Target {
  const target = TARGETS.find(({ name }) => name === wanted);
  if (!target) throw new UsageError(`There is no target ${wanted}.`);
  return target;
}
