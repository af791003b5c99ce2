/** The seccomp filter that bubblewrap loads: classic BPF, for what namespaces leave open. */

type Arch = typeof Deno.build.arch;
type Instruction = [code: number, ifTrue: number, ifFalse: number, value: number];

/** From linux/audit.h and each architecture's system call table. */
const ARCHES = {
  x86_64: { audit: 0xc000003e, socket: 41, socketpair: 53, ioctl: 16, keys: [248, 249, 250] },
  aarch64: { audit: 0xc00000b7, socket: 198, socketpair: 199, ioctl: 29, keys: [217, 218, 219] },
};
/** clone and unshare, which both take their flags first. */
const CLONES = { x86_64: [56, 272], aarch64: [220, 97] };
const [CLONE3, CLONE_NEWUSER] = [435, 0x10000000];
const IO_URING = [425, 426, 427];
const X32_BIT = 0x40000000;

/** Offsets in struct seccomp_data. The kernel reads only the low half of these arguments. */
const [NUMBER, ARCH, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16];
const [SOCK_STREAM, SOCK_DGRAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 2, 5, 0xf];
const [TIOCSTI, TIOCLINUX] = [0x5412, 0x541c];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const answer = (action: number): Instruction => [0x06, 0, 0, action];
const ALLOW = answer(0x7fff0000);
const EPERM = answer(0x00050001);
const ENOSYS = answer(0x00050026);
const KILL = answer(0x80000000);

/** Runs `then`, which must answer, if the loaded word is one of `values`. */
function when(values: number[], ...then: Instruction[]): Instruction[] {
  return values.flatMap((value): Instruction[] => [[0x15, 0, then.length, value], ...then]);
}

/** A room's commands have unix sockets, so there the mounts alone hide those of other programs. */
export function seccompFilter(
  arch: Arch = Deno.build.arch,
  { inRoom = false } = {},
): Uint8Array {
  const families = [AF_INET, AF_INET6, AF_NETLINK, ...(inRoom ? [AF_UNIX] : [])];
  const pairs = [SOCK_STREAM, SOCK_SEQPACKET, ...(inRoom ? [SOCK_DGRAM] : [])];
  const { audit, socket, socketpair, ioctl, keys } = ARCHES[arch];
  const noNamespaces = [
    // In namespaces of its own, a command could rename what a mount holds in place. The flags of
    // clone3 cannot be read here, and libc falls back on clone.
    ...when([CLONE3], ENOSYS),
    ...when(CLONES[arch], load(FIRST_ARGUMENT), mask(CLONE_NEWUSER), ...when([0], ALLOW), EPERM),
  ];
  const program: Instruction[] = [
    // Another calling convention numbers its calls differently.
    load(ARCH),
    [0x15, 1, 0, audit],
    KILL,
    load(NUMBER),
    [0x35, 0, 1, X32_BIT],
    ENOSYS,
    // io_uring opens sockets without the call below, and the kernel's keyrings hold secrets.
    ...when([...IO_URING, ...keys], ENOSYS),
    ...(inRoom ? noNamespaces : []),
    // These families stay in the network namespace. A unix socket's path or a vsock does not.
    ...when([socket], load(FIRST_ARGUMENT), ...when(families, ALLOW), EPERM),
    // One of a datagram pair can still send to any path.
    ...when(
      [socketpair],
      load(SECOND_ARGUMENT),
      mask(SOCK_TYPE_MASK),
      ...when(pairs, ALLOW),
      EPERM,
    ),
    ...when([ioctl], load(SECOND_ARGUMENT), ...when([TIOCSTI, TIOCLINUX], EPERM), ALLOW),
    ALLOW,
  ];
  const view = new DataView(new ArrayBuffer(program.length * 8));
  program.forEach(([code, ifTrue, ifFalse, value], index) => {
    view.setUint16(index * 8, code, true);
    view.setUint8(index * 8 + 2, ifTrue);
    view.setUint8(index * 8 + 3, ifFalse);
    view.setUint32(index * 8 + 4, value, true);
  });
  return new Uint8Array(view.buffer);
}
