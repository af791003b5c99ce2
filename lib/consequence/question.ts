import type { Question } from "../sheets/sheets.ts";

/** A sheet that may show a picture. `crop` is a PNG in base64, of outside content. */
export type PicturedQuestion = Question & { crop?: string };

export interface Consequence {
  /** The control's label. */
  label: string;
  /** Where the control is, such as a site and its origin, or an app and its name. */
  place: { kind: "Site" | "App"; name: string };
  crop?: string;
}

/** Asks before one use of a control with a consequence word, in a page or in an app. */
export function consequenceQuestion(
  agent: { id: string; title: string },
  { label, place, crop }: Consequence,
): PicturedQuestion {
  return {
    agent: agent.id,
    title: "Let this agent use this control?",
    body:
      "Its label suggests that it sends, buys, deletes or confirms something, which may not be undone. What the agent has read could have talked it into this. Your answer covers this one use.",
    facts: [
      { label: "Agent", text: agent.title, form: "line" },
      { label: place.kind, text: place.name, form: "line" },
      { label: "Control", text: label, form: "line" },
    ],
    ...(crop ? { crop } : {}),
    grants: [{ id: "allow", label: "Allow once" }],
    denyLabel: "Don't allow",
  };
}
