/** What the daemon and `pond service contained` ask of each other. */
import type { OriginVerdict } from "../../browser/origin_guard.ts";

export const LINK = { protocol: 1 };

/** In the room's folder, which no command can reach. Each is named for the side that listens. */
export type Side = "outside" | "inside";
export const NOTICE = "notice";

export interface Outside {
  /** The proxy's port, as commands find it. */
  proxy: number;
  /** A port that listens, and that no command may reach. */
  decoy: number;
}

export interface ServiceCalls {
  /**
   * With `isApart` the agent has a network of its own, in which a second service is the inside.
   */
  start(
    args: { side: Side; folder: string; isApart: boolean; password: string },
  ): Promise<Outside | null>;
  /** Listens on just these ports, and carries them to the other side. Returns those it could not. */
  carry(args: { ports: number[] }): Promise<number[]>;
  /** Ends each connection that rests on any other origin. */
  keep(args: { granted: string[] }): void;
}

export interface DaemonCalls {
  admit(args: { origin: string; resolved?: string[] }): Promise<OriginVerdict>;
  /** From the inside: resolves once the outside listens. */
  wake(args: Record<string, never>): Promise<null>;
}
