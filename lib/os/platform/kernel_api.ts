/** A process, told apart from a later one with the same pid by `started`. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** The process group in the foreground of its terminal. */
  foreground: number;
  /** Comparable only with other processes' start times. */
  started: number;
  zombie: boolean;
}

export interface Peer {
  uid: number;
  /** Null when the process that connected is gone. */
  process: ProcessInfo | null;
}

/** What Pond asks of the kernel. tests/kernel_test.ts holds both systems to it. */
export interface Kernel {
  /** Who is at the other end of a unix socket. Null when the kernel does not say. */
  peerOf(fd: number): Peer | null;
  process(pid: number): ProcessInfo | null;
  pids(): number[];
  /** The `NAME=value` entries that a process started with; none if they cannot be read. */
  environmentOf(pid: number): string[];
  /** The arguments that it started with, from its name on; none if they cannot be read. */
  argumentsOf(pid: number): string[];
  /** Makes this process the parent of its descendants' orphans. False if the system cannot. */
  adoptOrphans(): boolean;
  /** Waits until a child has ended, and leaves it unreaped. False if there is no child to wait for. */
  childEnded(): Promise<boolean>;
  /** The file that a process runs, or "" if that cannot be read. */
  programOf(pid: number): string;
  /** The device of its controlling terminal, or null if it has none. */
  terminalOf(pid: number): string | null;
  reap(pid: number): void;
  /** Keeps this process's memory from debuggers and, where children would not inherit that, dumps. */
  protectMemory(): void;
  /** False if this is a compiled build that a team signed, and `pid` is not validly that team's. */
  isSignedLikeUs(pid: number): boolean;
}
