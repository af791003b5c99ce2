import type { Source } from "../../lib/apps/daemon/api.ts";

export type SourceKind = "fresh" | Exclude<keyof Source, "repository">;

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
    issue: {
      label: "Issue",
      placeholder: "Its number or address",
      missing: "Enter the issue's number, such as 128, or paste its address.",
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
  if (kind !== "pullRequest" && kind !== "issue") return text ? { [kind]: text } : null;
  const [, repository, part, number] =
    /^(?:#|(https?:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+)\/(pull|issues)\/)?([1-9]\d{0,8})(?:[/?#]\S*)?$/i
      .exec(text) ?? [];
  const isOtherKind = part && (part.toLowerCase() === "issues") !== (kind === "issue");
  return number && !isOtherKind ? { [kind]: Number(number), repository } : null;
}
