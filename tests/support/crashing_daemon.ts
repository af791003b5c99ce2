/** The owned daemon, which on SIGALRM prints as a library might, and then uses up its memory. */
Deno.addSignalListener("SIGALRM", () => {
  console.error("a terminal's text");
  for (const kept = [];;) kept.push(Array(1_000_000).fill(0));
});
await import("./owned_daemon.ts");
