/** The hosts that a project's packages come from, by its lock files and settings. */
import { basename } from "node:path";
import { webAddress } from "../../browser/origin.ts";
import { MAX_OFFERED_HOSTS } from "../limits.ts";
import { isNever } from "./host_guard.ts";

const NPM = ["registry.npmjs.org"];
const PYPI = ["pypi.org", "files.pythonhosted.org"];
const CRATES = ["index.crates.io", "static.crates.io"];

/** By file: the hosts that its tool uses unasked, and the words before an address that it fetches. */
const FILES: Record<string, [usual: string[], keys?: string]> = {
  "package.json": [NPM],
  "package-lock.json": [NPM, "resolved"],
  "npm-shrinkwrap.json": [NPM, "resolved"],
  "yarn.lock": [["registry.yarnpkg.com", "repo.yarnpkg.com"], "resolved"],
  "pnpm-lock.yaml": [NPM, "tarball"],
  "bun.lock": [NPM],
  "deno.lock": [[...NPM, "jsr.io"]],
  ".npmrc": [[], "registry"],
  ".yarnrc.yml": [[], "npmRegistryServer"],
  "pyproject.toml": [PYPI],
  "requirements.txt": [PYPI, "index-url"],
  "uv.lock": [PYPI, "registry|url"],
  "poetry.lock": [PYPI, "url"],
  "Pipfile.lock": [PYPI, "url"],
  "pip.conf": [[], "index-url"],
  "Cargo.toml": [CRATES],
  "Cargo.lock": [CRATES, "source"],
  "go.sum": [["proxy.golang.org", "sum.golang.org"]],
  "Gemfile.lock": [["index.rubygems.org"], "remote"],
  "composer.lock": [["repo.packagist.org"]],
};
export const REGISTRY_FILES = Object.keys(FILES);

/** Cargo's name for crates.io, from which it fetches nothing. */
const CRATES_NAME = "https://github.com/rust-lang/crates.io-index";

/** `files` are texts by path. */
export function registriesIn(files: Map<string, string>): string[] {
  const addresses = [...files].flatMap(([path, text]) => {
    const [usual, keys] = FILES[basename(path)] ?? [[]];
    const named = !keys ? [] : text.matchAll(
      new RegExp(`\\b(?:${keys})["']?[ \\t:="']{1,9}(?:[a-z]{1,9}\\+)?(https?://[^\\s"',}]+)`, "g"),
    ).map(([, address]) => address).filter((address) => address !== CRATES_NAME);
    return [...usual.map((host) => `https://${host}`), ...named];
  });
  const urls = addresses.flatMap((address) => webAddress(address) ?? []);
  return [...new Set(urls.filter((url) => !isNever(url)).map(({ origin }) => origin))]
    .slice(0, MAX_OFFERED_HOSTS);
}
