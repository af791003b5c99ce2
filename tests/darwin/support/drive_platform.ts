/** Runs the macOS half of lib/os/platform. */
import assert from "node:assert/strict";
import { addressOf, answers, cString, object, pretend } from "./stand_in.ts";
import { handBack } from "./values.ts";

const load = (name) => import(`../../../lib/os/platform/${name}.ts`);
const put = (bytes, text, at = 0) => new TextEncoder().encodeInto(text, bytes.subarray(at)).written;
const [OWN, FOREIGN] = [7, 8];
const folder = Deno.makeTempDirSync();

Object.assign(answers, {
  proc_listallpids: (pids) => (pids[0] = OWN, 1),
  proc_pidpath: (_, bytes) => put(bytes, "/bin/zsh"),
  proc_pidinfo(pid, flavor, _, out, size) {
    if (pid === FOREIGN) return 0;
    if (flavor === 1) return out.set([3, 2]), 8;
    return flavor === 9 && put(out, "/work\0", 152), size;
  },
  proc_pidfdinfo(_pid, _fd, _flavor, bytes) {
    Object.assign(bytes, { 256: 2, 268: 0x1f, 269: 0x90, 324: 127, 327: 1, 344: 1 });
    return 792;
  },
  getsockopt: (_fd, _level, _name, token) => token.set([0, 501, 0, 0, 0, OWN]),
  sysctl(name, _, bytes, size) {
    if (name.length === 3) size[0] = BigInt(put(bytes, "\x02\0\0\0/bin/zsh\0\0zsh\0-l\0A=b\0"));
  },
  devname: () => cString("ttys001"),
  csops: (_pid, _operation, blob) => void put(blob, "TEAM", 8),
  SecRequirementCreateWithString: (_text, _flags, out) => handBack(out, object()),
  SecCodeCopyGuestWithAttributes: (_host, _attributes, _flags, out) => handBack(out, object()),
  getpwuid() {
    const entry = object();
    new BigUint64Array(entry.memory.buffer).set(
      ["/Users/a", "/bin/zsh"].map(cString).map(addressOf),
      6,
    );
    return entry;
  },
});

const { kernel } = await load("kernel");
assert.deepEqual([kernel.process(OWN).pid, kernel.process(FOREIGN).pid], [OWN, FOREIGN]);
assert.deepEqual([kernel.peerOf(3).uid, kernel.peerOf(3).process.pid], [501, OWN]);
assert.deepEqual([kernel.argumentsOf(OWN), kernel.environmentOf(OWN)], [["zsh", "-l"], ["A=b"]]);
assert.deepEqual([kernel.programOf(OWN), kernel.terminalOf(OWN)], ["/bin/zsh", "/dev/ttys001"]);
kernel.reap(OWN);
kernel.protectMemory();
assert.ok(kernel.isSignedLikeUs(OWN));
answers.SecCodeCheckValidity = () => -67050;
assert.ok(!kernel.isSignedLikeUs(OWN));

const { programs } = await load("programs");
assert.deepEqual([programs.executable(OWN), programs.resolve(OWN, "a")], ["/bin/zsh", "/work/a"]);
const { listenersOn } = await load("listeners");
assert.deepEqual(listenersOn(8080), [{ address: "127.0.0.1", port: 8080, pid: OWN }]);
const users = await load("user_database");
assert.deepEqual([users.userHome(), users.userShell()], ["/Users/a", "/bin/zsh"]);
assert.ok((await load("ports")).isPortFree(8080));
assert.equal((await load("unix_socket")).connectUnix("/tmp/socket"), 0);
assert.equal((await load("read_unlinked")).readUnlinked("/", "empty", 1).length, 0);
(await load("free_memory")).releaseFreeMemory();
answers.getrlimit = (_, limits) => limits.set([256n, 1n << 62n]);
await load("more_files");
await load("no_core_dump");
await load("no_inspector");
(await load("crash_log")).logCrashesTo(`${folder}/log`);

const descriptors = await load("descriptors");
assert.equal(
  descriptors.readSome(descriptors.openPipe().read, new Uint8Array(1)),
  descriptors.ENDED,
);
descriptors.writeSome(descriptors.duplicate(1), new Uint8Array(1));
const become = await load("become");
assert.deepEqual([become.streamsBlock(), become.waitToRead(0, 1)], [true, false]);
become.prepareScript("true", [])(5);
answers.fcntl = (fd) => {
  if (fd > 3) throw new RangeError();
};
assert.throws(descriptors.closeInherited, RangeError);

const printed = (text, success = true) => {
  const bytes = new TextEncoder().encode(text);
  return { success, stdout: bytes, stderr: bytes };
};
const commands = [];
pretend({
  Command: class {
    constructor(program, { args }) {
      commands.push([program, ...args].slice(0, 3).join(" "));
      this.args = args;
    }
    /** launchctl, with nobody at the screen. */
    output() {
      const [verb, domain, plist] = this.args;
      if (verb !== "bootstrap") return printed("-\t0\tapp.pond.job.1.2\n");
      if (domain.startsWith("gui/")) return printed("No such domain", false);
      Deno.writeTextFileSync(plist.replace(/plist$/, "out"), "ready\n");
      return printed("");
    }
    /** getconf */
    outputSync = () => printed(`${folder}/\n`);
  },
});
const job = { program: "/bin/sh", args: [], env: {}, privateEnv: {}, folder };
assert.deepEqual(await (await load("detach")).startDetached(job), { line: "ready" });
assert.deepEqual(commands.slice(1), [
  "/bin/launchctl remove app.pond.job.1.2",
  ...["gui", "user"].map((domain) => `/bin/launchctl bootstrap ${domain}/${Deno.uid()}`),
]);

const { writeEnter } = await import("../../../lib/core/sandbox/enter.ts");
function sandbox(write, room) {
  const policy = { read: [], write: [write], links: [], env: {}, room, sharesHereDocuments: !room };
  const enter = writeEnter({ name: "nono", program: "/nono" }, policy, folder);
  const [, name] = Deno.readTextFileSync(enter).match(/'DIRHELPER_USER_DIR_SUFFIX=([\w.]+)'/);
  const rules =
    JSON.parse(Deno.readTextFileSync(`${folder}/nono.json`)).unsafe_macos_seatbelt_rules;
  const own = Deno.realPathSync(`${folder}/${name}`);
  assert.ok(
    rules.some((rule) => /allow.*file-write/.test(rule) && rule.includes(`subpath "${own}"`)),
  );
  return { name, sharesHereDocuments: rules.join().includes("sh-thd") };
}
const room = { temp: "/b", socket: "/s", ports: [], notice: "/n", wait: "/w", passed: [] };
const [skill, again, contained] = [sandbox("/a"), sandbox("/a"), sandbox("/b", room)];
assert.deepEqual([skill.name === again.name, skill.name === contained.name], [true, false]);
assert.deepEqual([skill.sharesHereDocuments, contained.sharesHereDocuments], [true, false]);
Deno.removeSync(folder, { recursive: true });
