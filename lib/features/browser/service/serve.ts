/** `pond service browser`: drives Chrome and runs the proxies, as the daemon directs. */
import { lookup } from "node:dns/promises";
import type { Duplex } from "node:stream";
import { Queue } from "../../../base/async/queue.ts";
import { surviveRejections } from "../../../base/log.ts";
import { Refusal } from "../../../base/refusal.ts";
import { linkOver } from "../../../protocol/link.ts";
import { MAX_QUEUED_INPUTS } from "../limits.ts";
import { type DaemonCalls, LINK, type ServiceCalls } from "../link_protocol.ts";
import { refusal } from "../refusals.ts";
import { Admissions, type Admit } from "./admissions.ts";
import { Gate, type Resolver } from "./gate.ts";
import { Launcher } from "./launcher.ts";
import { ownerInput } from "./owner_input.ts";
import { explained, perform } from "./perform.ts";
import type { Session } from "./session.ts";

const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

/** Serves until the socket closes or Chrome ends, and leaves nothing behind. Exit afterwards. */
export async function serveBrowser(
  socket: Duplex,
  { resolve = systemResolver }: { resolve?: Resolver } = {},
): Promise<void> {
  const open = new Map<number, { session: Session; inputs: Queue; queued: number }>();
  const started = Promise.withResolvers<Launcher>();
  let cleanUp = async () => {};

  // Puppeteer lets some promises reject when a page goes away, which must not end every browser.
  surviveRejections("browsing");

  function entry(context: number) {
    const found = open.get(context);
    if (!found) throw refusal("browser-lost");
    return found;
  }

  /** The daemon hears of the tabs before it gets the result. */
  async function reporting<T>(session: Session, work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      throw explained(error);
    } finally {
      session.report();
    }
  }

  const methods: ServiceCalls = {
    async start({ chrome: program, folder }) {
      const launcher = new Launcher(program, folder, () => link.close());
      cleanUp = () => launcher.close();
      await launcher.browser;
      started.resolve(launcher);
    },
    async open({ context }) {
      const admit: Admit = (origin, resolved) => link.call("admit", { context, origin, resolved });
      const session = await (await started.promise).open({
        gate: new Gate(new Admissions(admit), resolve),
        confirm: (confirmation) => link.call("confirm", { context, ...confirmation }),
        report: (tabs) => link.tell("tabs", { context, tabs }),
      }).catch((error) => {
        throw error instanceof Refusal ? error : refusal("browser-not-started");
      });
      open.set(context, { session, inputs: new Queue(), queued: 0 });
    },
    async close({ context }) {
      const { session } = entry(context);
      open.delete(context);
      await session.close();
    },
    async act({ context, action }) {
      const { session, inputs } = entry(context);
      const running = session.running = new AbortController();
      // What the owner typed just before handing back may still be on its way.
      await inputs.run(() => {});
      if (session.isTakenOver) throw refusal("browser-taken-over");
      if (running.signal.aborted) throw refusal("browser-cancelled");
      return reporting(session, perform(session, action));
    },
    cancel: ({ context }) => entry(context).session.running.abort(),
    keep: ({ context, granted }) => entry(context).session.keep(granted),
    takeOver({ context, takenOver }) {
      const { session, inputs } = entry(context);
      inputs.run(() => session.isTakenOver = takenOver);
    },
    async input({ context, input }) {
      const found = entry(context);
      if (found.queued >= MAX_QUEUED_INPUTS) throw refusal("browser-busy");
      found.queued++;
      const { session, inputs } = found;
      await reporting(session, inputs.run(() => ownerInput(session, input)))
        .finally(() => found.queued--);
    },
    frame: ({ context, after }) => entry(context).session.view.next(after),
  };
  const link = linkOver<DaemonCalls>(socket, { ...LINK, methods });
  await link.closed;
  await cleanUp();
}
