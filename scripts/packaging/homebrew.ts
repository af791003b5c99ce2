import { VERSION } from "../../lib/base/version.ts";
import { archiveName } from "./archives.ts";
import { template } from "./files.ts";
import { TARGETS } from "./targets.ts";

/** Where a formula and a cask share a name, Homebrew picks the formula, on macOS too. */
const FILES = [
  { os: "darwin", path: "Casks/pond.rb", source: "cask.rb" },
  { os: "linux", path: "Formula/pond-linux.rb", source: "formula.rb" },
];

/** A tap's files by path: the cask and the formula, each if both of its archives have a checksum. */
export function homebrewFiles(
  checksums: Map<string, string>,
  repository: string,
): Map<string, string> {
  const files = new Map<string, string>();
  for (const { os, path, source } of FILES) {
    const [ARM64, X64] = ["arm64", "x64"].map((arch) =>
      checksums.get(archiveName(TARGETS.find(({ name }) => name === `${os}-${arch}`)!))
    );
    if (ARM64 && X64) {
      files.set(path, template(source, { ARM64, X64, VERSION, REPOSITORY: repository }));
    }
  }
  return files;
}
