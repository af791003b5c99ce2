/** What a kernel sandbox needs to know about the system. The macOS half has not yet run on macOS. */
import { basename, dirname, join } from "node:path";
import { foldersDownTo } from "../../base/paths.ts";
import { appleTemp, HERE_DOCUMENTS } from "./apple_temp.ts";
import type { Environment } from "./system.ts";

export type BackEndName = "bubblewrap" | "nono";

interface SandboxSystem {
  /** In order of preference. */
  backEnds: BackEndName[];
  /** What programs need in order to run. Any of these may be missing. */
  readable: string[];
  /** For a back end that shows the real /dev and /proc rather than making its own. */
  kernelFiles: { read: string[]; write: string[]; forWork: string[] };
  /** Names of the output streams that such a back end must be granted when they are plain files. */
  streams: string[];
  /** Whether /proc and abstract sockets exist, as more ways to reach another process. */
  hasProcAndAbstractSockets: boolean;
  /** Those that can shut a file inside a folder that they grant. Landlock cannot. */
  hideSecrets: BackEndName[];
  /** The file that holds 1 where AppArmor restricts user namespaces, if the system has them. */
  namespaceRestriction: string | null;
  /** nono's `security.ipc_mode`, where the system needs more than its default. */
  nonoIpcMode?: string;
  /** The flags with which nono's open ports are those of loopback alone, and all else is shut. */
  nonoLoopbackOnly: string[];
  /** What makes the system's own tools use a temporary folder that such a sandbox may write. */
  tempVariables(writable: string[]): Environment;
  /** The system's part of a nono profile. `aliases` are paths that lead to grants. */
  nonoProfile(
    facts:
      & Record<"writable" | "aliases" | "secrets" | "fixed", string[]>
      & Record<"hasNetwork" | "sharesHereDocuments", boolean>,
  ): Record<string, unknown>;
}

const words = (text: string): string[] => text.trim().split(/\s+/);
const under = (folder: string, names: string): string[] =>
  words(names).map((name) => `${folder}/${name}`);

/** Not all of /etc, where a user's group can often read keys and service passwords. */
const ETC = under(
  "/etc",
  `alternatives ca-certificates crypto-policies fonts gitconfig group hosts ImageMagick-6
  ImageMagick-7 ld.so.cache ld.so.conf ld.so.conf.d libreoffice locale.alias localtime magic
  mime.types nsswitch.conf os-release papersize passwd perl pki/ca-trust pki/tls/certs protocols
  python3 services shells ssl/cert.pem ssl/certs ssl/openssl.cnf terminfo texmf timezone zsh zshenv
  java java-11-openjdk java-17-openjdk java-21-openjdk java-25-openjdk maven/m2.conf maven/logging
  matplotlibrc R ghostscript paperspecs libpaper.d LatexMk groff octave xml sgml debian_version`,
);
const DEVICES = under("/dev", "null zero");
const RANDOM = under("/dev", "random urandom");

/** nono lets a command look up any Mach service but the Keychain's. These lead out. */
const MACH_SERVICES = words(`com.apple.dnssd.service com.apple.mDNSResponder
  com.apple.nsurlsessiond com.apple.pasteboard.1 com.apple.coreservices.launchservicesd
  com.apple.coreservices.appleevents com.apple.lsd.open com.apple.metadata.mds`);
/** These may fetch what a certificate names. Without them, pip, Go and cargo can verify no server. */
const TRUST_SERVICES = words("com.apple.trustd com.apple.trustd.agent");

/** Each name that the kernel looks at on the way along `path`, spelled as Seatbelt sees it. */
function stepsOf(path: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  return [...stepsOf(folder), join(Deno.realPathSync(folder), basename(path))];
}

const darwin: SandboxSystem = {
  backEnds: ["nono"],
  readable: [
    ...words("/bin /sbin /System/Library /System/Cryptexes /nix/store /usr/local/go"),
    ...under("/System/Volumes", "Preboot/Cryptexes"),
    ...under("/usr", "bin sbin lib libexec share"),
    ...["/usr/local", "/opt/homebrew", "/opt/local"].flatMap((prefix) =>
      under(prefix, "bin sbin lib libexec include opt share Cellar Frameworks etc/fonts texlive")
    ),
    ...under("/Library", "Apple Developer Fonts Frameworks Java Perl Python Ruby TeX"),
    ...under("/Library/Preferences", "com.apple.dt.Xcode.plist"),
    ...under("/Applications", "Xcode.app LibreOffice.app"),
    ...under("/var", "db/dyld db/timezone db/xcode_select_link select"),
    ...ETC,
  ],
  kernelFiles: { read: RANDOM, write: [...DEVICES, "/dev/dtracehelper"], forWork: [] },
  streams: [],
  hasProcAndAbstractSockets: false,
  hideSecrets: ["nono"],
  namespaceRestriction: null,
  // Python's multiprocessing needs POSIX semaphores.
  nonoIpcMode: "full",
  nonoLoopbackOnly: ["--block-net"],
  tempVariables: (writable) => ({ DIRHELPER_USER_DIR_SUFFIX: basename(appleTemp(writable)) }),
  nonoProfile: ({ writable, aliases, secrets, fixed, hasNetwork, sharesHereDocuments }) => ({
    unsafe_macos_seatbelt_rules: [
      // Following a link, such as /etc/localtime, takes a grant for the link itself.
      ...[...new Set(["/etc", "/var", "/tmp", appleTemp(writable), ...aliases].flatMap(stepsOf))]
        .map((path) => `(allow file-read-metadata (literal ${JSON.stringify(path)}))`),
      '(allow file-read* file-write-data (subpath "/dev/fd"))',
      `(allow file-read* file-write* file-map-executable (subpath ${
        JSON.stringify(appleTemp(writable))
      }))`,
      ...(sharesHereDocuments ? HERE_DOCUMENTS : []),
      // nono leaves name look-ups open when it blocks the network, and a name can carry data.
      // These two hold in nono 0.80. In 0.74 its own rules come later, and win.
      '(deny network-outbound (path "/private/var/run/mDNSResponder"))',
      '(deny network-outbound (path "/var/run/mDNSResponder"))',
      ...[...MACH_SERVICES, ...(hasNetwork ? [] : TRUST_SERVICES)].map((name) =>
        `(deny mach-lookup (global-name "${name}"))`
      ),
      // A grant covers the folder itself, which could be swapped for a link before the next command.
      // So could a folder above a fixed path, to change that under another name.
      ...[...new Set([...writable, ...fixed.flatMap((path) => foldersDownTo(dirname(path)))])]
        .map((path) => `(deny file-write-unlink (literal ${JSON.stringify(path)}))`),
      ...fixed.map((path) => `(deny file-write* file-link (subpath ${JSON.stringify(path)}))`),
      // Names stay visible, so that listing the project works. `pond doctor` tries this rule.
      ...secrets.map((path) => `(deny file-read-data (subpath ${JSON.stringify(path)}))`),
    ],
  }),
};

const linux: SandboxSystem = {
  backEnds: ["bubblewrap", "nono"],
  readable: [
    ...words("/usr /bin /sbin /lib /lib32 /lib64 /nix/store /var/cache/fontconfig"),
    ...under("/var/lib", "ghostscript texmf tex-common xml-core sgml-base"),
    ...under("/home/linuxbrew/.linuxbrew", "bin sbin lib include opt share Cellar"),
    ...ETC,
  ],
  kernelFiles: {
    read: [...RANDOM, ...under("/proc", "cpuinfo filesystems loadavg meminfo stat version")],
    write: [...DEVICES, "/dev/full"],
    forWork: ["/sys/devices/system/cpu"],
  },
  streams: ["/dev/stdout", "/dev/stderr"],
  hasProcAndAbstractSockets: true,
  hideSecrets: ["bubblewrap"],
  namespaceRestriction: "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
  // Landlock opens a port on every host. With a proxy of its own, which here lets nothing through,
  // nono checks each address as well.
  nonoLoopbackOnly: ["--allow-domain", "pond.invalid", "--deny-domain", "pond.invalid"],
  tempVariables: () => ({}),
  nonoProfile: () => ({ linux: { af_unix_mediation: "pathname" } }),
};

export const sandboxSystem: SandboxSystem = Deno.build.os === "darwin" ? darwin : linux;
