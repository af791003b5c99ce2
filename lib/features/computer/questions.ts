/** What computer use asks the owner. Text from the agent or the screen goes only into `facts`. */
import { consequenceQuestion } from "../../core/sheets/consequence/question.ts";
import { block, line, picture } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";
import type { LinkArgs } from "./link.ts";
import { HOW_TO_DESCRIBE } from "./refusals.ts";

const appLine = ({ name, id }: { name: string; id: string }) => line("App", `${name} (${id})`);

export function accessQuestion(agent: Named, { apps, reason }: LinkArgs<"access">): Question {
  return {
    agent: agent.id,
    title: "Let this agent see and use these apps?",
    body:
      "It can read their windows, click and type in them until it stops. Its screenshots go to its model's provider, and stay in its conversation's history. Press Esc to stop it while it drives, or Control-Esc at any time.",
    facts: [
      line("Agent", agent.title),
      ...apps.map(appLine),
      block("Its reason", reason),
    ],
    grants: [{ id: "allow", label: "Allow for this session" }],
    denyLabel: "Don't allow",
  };
}

export function confirmQuestion(agent: Named, { app, label, crop }: LinkArgs<"confirm">): Question {
  return label === null
    ? blindQuestion(agent, { app, crop })
    : consequenceQuestion(agent, { label, crop, place: { kind: "App", name: app.name } });
}

function blindQuestion(
  agent: Named,
  { app, crop }: Pick<LinkArgs<"confirm">, "app" | "crop">,
): Question {
  return {
    agent: agent.id,
    title: "Let this agent act where Pond cannot check?",
    body:
      `This app does not describe its controls, or not the one that the agent is about to use. ${HOW_TO_DESCRIBE} Where it does not, Pond cannot keep the agent from a password field, or ask you before it sends, buys or deletes. Your answer covers all such places in this app, for as long as the agent has it. Pond still checks whatever it can read.`,
    facts: [line("Agent", agent.title), appLine(app), ...picture(crop)],
    grants: [{ id: "allow", label: "Allow in this app" }],
    denyLabel: "Don't allow",
  };
}

export const TRIAL_QUESTION: Question = {
  agent: null,
  title: "Let pond doctor test computer use?",
  body:
    "Pond will capture, read, raise and outline its own window, and no other. It sends no click or key. Only what passed is reported. On macOS the system may ask you to trust Pond Computer.",
  facts: [],
  grants: [{ id: "allow", label: "Run the test" }],
  denyLabel: "Don't test",
};
