/** Runs `job` in a private folder that is then removed. It is in /tmp, as a socket's path is short. */
export async function inScratchFolder<T>(job: (folder: string) => Promise<T>): Promise<T> {
  const folder = await Deno.realPath(await Deno.makeTempDir({ dir: "/tmp", prefix: "pond-" }));
  try {
    return await job(folder);
  } finally {
    await Deno.remove(folder, { recursive: true }).catch(() => {});
  }
}
