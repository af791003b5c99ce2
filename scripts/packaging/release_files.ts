/** What a release holds and a build from source does not. */
import { executable, LIBRARY } from "../../lib/os/install/layout.ts";
import { write } from "./files.ts";
import { run } from "./run.ts";

const COMPLETIONS = {
  bash: "share/bash-completion/completions/pond",
  fish: "share/fish/vendor_completions.d/pond.fish",
  zsh: "share/zsh/site-functions/_pond",
};

/** `working` is an install that runs on the host, and may be `root`. */
export async function writeReleaseFiles(
  root: string,
  { repository, working }: { repository: string; working: string },
): Promise<void> {
  const latest = `https://api.github.com/repos/${repository}/releases/latest`;
  write(`${root}/${LIBRARY}/release.json`, `${JSON.stringify({ latest })}\n`);
  for (const [shell, path] of Object.entries(COMPLETIONS)) {
    write(`${root}/${path}`, await run(executable(working, "pond"), ["completions", shell]));
  }
}
