import type { AgentView } from "./views.ts";

type Titled = Pick<AgentView, "id" | "title" | "status">;

/**
 * Numbers the agents that share a title, oldest first. An archived one keeps its number and its
 * place, so that the others keep theirs. The page loads this.
 */
export function twinNumbers(agents: readonly Titled[]): Map<string, number> {
  const byTitle = Map.groupBy(agents, ({ title }) => title.normalize().trim().toLowerCase());
  return new Map(
    [...byTitle.values()]
      .filter((twins) => twins.filter(({ status }) => status !== "archived").length > 1)
      .flatMap((twins) => twins.map(({ id }, i) => [id, i + 1] as const)),
  );
}
