import { Buffer } from "node:buffer";
import * as z from "zod";
import { newHttpClient } from "../../os/process/http_client.ts";
import { Version } from "./service_api.ts";

export const MAX_ANSWER_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 3;

/** The same from every user and every version. */
const HEADERS = { "user-agent": "Pond", "accept": "application/vnd.github+json" };

const Release = z.object({
  tag_name: z.string().transform((tag) => tag.replace(/^v/, "")).pipe(Version),
  draft: z.literal(false).optional(),
  prerelease: z.literal(false).optional(),
});

/** The version of the release at `address`, in GitHub's form. Null on any failure. */
export async function fetchLatest(address: string, signal: AbortSignal): Promise<string | null> {
  try {
    using client = newHttpClient();
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of await bodyAt(new URL(address), { client, signal })) {
      if ((size += chunk.length) > MAX_ANSWER_BYTES) return null;
      chunks.push(chunk);
    }
    return Release.parse(JSON.parse(Buffer.concat(chunks).toString())).tag_name;
  } catch {
    return null;
  }
}

/** A repository that was renamed redirects. Pond follows, but never to another server. */
async function bodyAt(
  first: URL,
  how: { client: Deno.HttpClient; signal: AbortSignal },
): Promise<ReadableStream<Uint8Array>> {
  let url = first;
  for (let hop = 0; hop <= MAX_REDIRECTS && url.origin === first.origin; hop++) {
    const response = await fetch(url, { headers: HEADERS, redirect: "manual", ...how });
    if (response.status === 200) return response.body!;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!location) break;
    url = new URL(location, url);
  }
  throw new Error("There is no release there.");
}
