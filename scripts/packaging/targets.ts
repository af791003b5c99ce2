import process from "node:process";

export interface Target {
  /** As in an archive's name. */
  name: string;
  os: "darwin" | "linux";
  arch: "arm64" | "x64";
  /** For `deno compile --target`. */
  triple: string;
}

export const TARGETS: Target[] = [
  { name: "darwin-arm64", os: "darwin", arch: "arm64", triple: "aarch64-apple-darwin" },
  { name: "darwin-x64", os: "darwin", arch: "x64", triple: "x86_64-apple-darwin" },
  { name: "linux-arm64", os: "linux", arch: "arm64", triple: "aarch64-unknown-linux-gnu" },
  { name: "linux-x64", os: "linux", arch: "x64", triple: "x86_64-unknown-linux-gnu" },
];

/** This machine. The scripts refuse any other before they start Deno. */
export const HOST = TARGETS.find(({ name }) => name === `${process.platform}-${process.arch}`)!;
