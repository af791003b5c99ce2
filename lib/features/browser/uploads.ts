import { resolve } from "node:path";
import { MAX_UPLOAD_BYTES } from "./limits.ts";
import { refusal } from "./refusals.ts";

/** The real path of a file in the worktree. A missing file is refused like an outside one. */
export async function uploadablePath(worktree: string, path: string): Promise<string> {
  const outside = (): never => {
    throw refusal("browser-upload-outside");
  };
  const root = await Deno.realPath(worktree).catch(outside);
  const real = await Deno.realPath(resolve(worktree, path)).catch(outside);
  if (!real.startsWith(`${root}/`) || /\/\.git(\/|$)/i.test(real.slice(root.length))) outside();
  const { isFile, size } = await Deno.stat(real).catch(outside);
  if (!isFile) outside();
  if (size > MAX_UPLOAD_BYTES) throw refusal("browser-upload-too-large");
  return real;
}
