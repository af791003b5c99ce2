import type { Source } from "../../lib/apps/daemon/api.ts";

export type SourceKind = "fresh" | keyof Source;

/** `missing` says what to enter, for a source that cannot do without. */
export const SOURCES: Record<SourceKind, { label: string; placeholder: string; missing: string }> =
  {
    fresh: { label: "Start from", placeholder: "The default branch", missing: "" },
    branch: {
      label: "Branch",
      placeholder: "Local, or on the remote",
      missing: "Choose the branch to work on.",
    },
    pullRequest: {
      label: "Pull request",
      placeholder: "Its number or address",
      missing: "Enter the pull request's number, such as 128, or paste its address.",
    },
    adopt: {
      label: "Worktree",
      placeholder: "Pond never removes it",
      missing: "Choose the worktree to work in.",
    },
  };

/** The arguments for what was typed, or null if it names nothing. */
export function sourceArguments(
  kind: SourceKind,
  typed: string,
): (Source & { base?: string }) | null {
  const text = typed.trim();
  if (kind === "fresh") return { base: text || undefined };
  if (kind !== "pullRequest") return text ? { [kind]: text } : null;
  const number = /^(?:#|https?:\/\/\S+\/pull\/)?([1-9]\d{0,8})(?:[/?#]\S*)?$/.exec(text)?.[1];
  return number ? { pullRequest: Number(number) } : null;
}
