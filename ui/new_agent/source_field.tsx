/** What a new agent works on. */
import type { JSX } from "preact";
import { fold } from "../../lib/base/text/matching.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { expandHome, shortenHome } from "../model/words.ts";
import { Combobox, type Suggestion } from "../parts/combobox.tsx";
import { namedBy } from "../parts/completion.ts";
import { useRequest } from "../parts/use_request.ts";
import { Choice } from "../settings/controls.tsx";
import { draft, edit } from "./launches.ts";
import { SOURCES } from "./sources.ts";

/** The repository is asked once its path has rested this long. */
const TYPING_MS = 200;
const MAX_SHOWN = 50;

export function SourceChoice(): JSX.Element {
  return (
    <Choice
      label="Work on"
      options={{
        fresh: "New branch",
        branch: "Existing branch",
        pullRequest: "Pull request",
        issue: "Issue",
        adopt: "Existing worktree",
      }}
      value={draft.value.source}
      onChoose={(source) => edit({ source })}
    />
  );
}

export function SourceField({ onDone }: { onDone(): void }): JSX.Element {
  const { repo, source, from } = draft.value;
  const { userHome } = state.value;
  const { value: known } = useRequest(async () => {
    await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    if (repo !== draft.value.repo || !/^[~/]/.test(repo)) return undefined;
    const args = { repo: expandHome(repo.trim(), userHome) };
    const [branches, worktrees] = await Promise.all([
      call("project.branches", args),
      source === "adopt" ? call("project.worktrees", args) : undefined,
    ]);
    return { ...branches, worktrees };
  }, [repo, source === "adopt"]);

  const suggestions: Suggestion[] = source === "pullRequest" || source === "issue"
    ? []
    : source === "adopt"
    ? (known?.worktrees ?? []).map(({ path, branch }) => {
      const value = shortenHome(path, userHome);
      return { value, label: branch, detail: value, icon: "folder" };
    })
    : (known?.branches ?? []).map((branch) => ({ value: branch, label: branch, icon: "branch" }));
  const alike = suggestions.filter(({ value, label }) =>
    fold(`${label} ${value}`).includes(fold(from))
  );
  const placeholder = source === "fresh" && known
    ? visible(known.default)
    : source === "adopt" && known?.worktrees?.length === 0
    ? "None is free. Use a new branch."
    : SOURCES[source].placeholder;

  return (
    <Combobox
      label={SOURCES[source].label}
      value={from}
      placeholder={placeholder}
      suggestions={[...new Set([...namedBy(from, suggestions), ...alike])].slice(0, MAX_SHOWN)}
      onChange={(from) => edit({ from })}
      onDone={onDone}
    />
  );
}
