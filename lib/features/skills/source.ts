/** What the user means by `pond skill add WHERE`. */
import { basename, dirname, resolve } from "node:path";
import { InnerPath, RefName } from "../../base/text/checked.ts";
import { refusal } from "./refusals.ts";
import { isManifestName } from "./skill.ts";

export interface Repository {
  url: string;
  ref: string;
  /** The folder inside it to look in. Empty for all of it. */
  under: string;
}

const URL_FORM = /^(https?|ssh|git|file):\/\/[^\p{Cc}]+$/iu;
const SCP_FORM = /^\w[\w.-]*@\w[\w.-]*:[^\p{Cc}\s]+$/u;
/** The address bar while looking at a folder or file on GitHub or GitLab. */
const PAGE = /^(https?:\/\/[^/]+\/[^/]+\/.+?)(?:\/-)?\/(?:tree|blob)\/([^/]+)\/?(.*)$/i;

/** Null if `text` is not an address. */
export function parseRepository(text: string): Repository | null {
  const address = text.trim().replace(/^(?=(github|gitlab)\.com\/)/i, "https://");
  if (SCP_FORM.test(address)) return { url: address, ref: "HEAD", under: "" };
  if (!URL_FORM.test(address)) return null;
  const parsed = URL.parse(address);
  if (!parsed) throw refusal("skill-source");
  // Any process can read git's arguments.
  if (parsed.password) throw refusal("skill-address-secret");
  const url = (/^http/i.test(address) ? address.replace(/[?#].*/, "") : address).replace(/\/$/, "");
  const [, repository, ref, path] = url.match(PAGE) ?? [];
  if (!repository) return { url, ref: "HEAD", under: "" };
  try {
    const under = decodeURIComponent(path).replace(/(^|\/)skill\.md$/i, "");
    return {
      url: repository,
      ref: RefName.parse(decodeURIComponent(ref)),
      under: under && InnerPath.parse(under),
    };
  } catch {
    throw refusal("skill-source");
  }
}

/** The folder that `text` names, or whose SKILL.md it names. */
export async function parseFolder(
  text: string,
  { cwd, home }: { cwd: string; home: string },
): Promise<string> {
  const path = resolve(cwd, text.replace(/^~(?=\/|$)/, () => home));
  const info = text === "" ? null : await Deno.stat(path).catch(() => null);
  if (info?.isFile && isManifestName(basename(path))) return dirname(path);
  if (!info?.isDirectory) throw refusal("skill-source");
  return path;
}
