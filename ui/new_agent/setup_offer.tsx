import type { JSX } from "preact";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { shownSheet } from "../model/sheets.ts";
import { state } from "../model/state.ts";
import { expandHome } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { useRequest } from "../parts/use_request.ts";
import { setCommand } from "../settings/sealed_changes.ts";
import { draft } from "./launches.ts";

/** The repository is asked once its path has rested this long. */
const TYPING_MS = 200;

/** For a project's first agent: the setup command that its files suggest. */
export function SetupOffer(): JSX.Element | null {
  const { repo, source } = draft.value;
  const { userHome, agents } = state.value;
  const { value } = useRequest(async () => {
    await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    if (repo !== draft.value.repo || !/^[~/]/.test(repo)) return null;
    const offer = await call("project.offer", { repo: expandHome(repo.trim(), userHome) });
    return offer && { ...offer, typed: repo };
  }, [repo, shownSheet.value === undefined, agents.length]);
  // An adopted worktree gets no setup.
  if (value?.typed !== repo || source === "adopt") return null;
  const { command, source: file } = value;
  return (
    <div class="setup-offer">
      <Icon name={file ? "sliders" : "check"} />
      <span class="muted">
        {file ? "Set up each worktree with" : "Each worktree is set up with"}
      </span>
      <code class="clip">{visible(command)}</code>
      {file && (
        <>
          <span class="spacer faint">from {file}</span>
          <button
            type="button"
            class="button"
            onClick={() => setCommand(value.repo, "setup", command)}
          >
            Use it…
          </button>
        </>
      )}
    </div>
  );
}
