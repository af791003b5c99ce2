/** What Pond uses beside idle agents. docs/performance.md has the method. */
import { besideClaudeAgents } from "./idle/claude_agents.ts";
import { eachKind } from "./idle/each_kind.ts";
import { thirtyAtRest } from "./idle/rest.ts";
import { chooseCases } from "./options.ts";

const { runs, chosen } = chooseCases({
  rest: thirtyAtRest,
  each: eachKind,
  peer: besideClaudeAgents,
}, 3);
for (const measure of chosen) await measure(runs);
