import * as z from "zod";
import { smallText } from "../../base/files.ts";
import { LIBRARY } from "../../os/install/layout.ts";
import { isLoopback } from "../../protocol/wire/relay_address.ts";

const ReleaseFile = z.object({
  latest: z.url().refine((address) => {
    const { protocol, hostname } = new URL(address);
    return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
  }),
});

/** Where this install asks for the newest release. Null for a build from source, which never asks. */
export function latestAddress(root: string): string | null {
  try {
    return ReleaseFile.parse(JSON.parse(smallText(`${root}/${LIBRARY}/release.json`) ?? "")).latest;
  } catch {
    return null;
  }
}
