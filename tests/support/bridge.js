// Joins two unix sockets, so that a test can speak to the daemon as the process that runs this.
const [test, daemon] = await Promise.all(
  Deno.args.map((path) => Deno.connect({ transport: "unix", path })),
);
await Promise.race([test.readable.pipeTo(daemon.writable), daemon.readable.pipeTo(test.writable)])
  .catch(() => {});
Deno.exit(0);
