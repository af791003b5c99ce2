/** They offer `daemon.restart`, `settings.reload` and `settings.chooseKey`. */
type Remedy = "restart" | "retry-keyring" | "choose-key";

/** A bar at the top of the window. */
export interface Notice {
  id: string;
  text: string;
  action: Remedy | null;
  otherAction?: Remedy;
  dismissible: boolean;
  /** Nothing is wrong, so it is shown quietly. */
  isNews?: true;
}

export const UPGRADED: Notice = {
  id: "upgraded",
  text: "Another version of Pond is installed. A restart resumes your agents, but cuts off any " +
    "turn in progress, stops Run commands and closes other terminals.",
  action: "restart",
  dismissible: true,
};
