/** A bar at the top of the window. */
export interface Notice {
  id: string;
  text: string;
  /** "restart" offers `daemon.restart`; "retry-keyring" offers `settings.reload`. */
  action: "restart" | "retry-keyring" | null;
  dismissible: boolean;
  /** Nothing is wrong, so it is shown quietly. */
  isNews?: true;
}
