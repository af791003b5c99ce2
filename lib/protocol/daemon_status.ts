/** The answer to "daemon.status". */
export interface DaemonStatus {
  running: true;
  pid: number;
  version: string;
  home: string;
  /** How many agents run. */
  agents: number;
  window: boolean;
  /** Whether another build has replaced the one that is running. */
  outdated: boolean;
}
