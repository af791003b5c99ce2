/** The server's side of MCP, as far as tools need it: JSON-RPC, one message a line. */
import * as z from "zod";
import { VERSION } from "../base/version.ts";
import { failureOf } from "./answer.ts";
import { parseArguments } from "./messages.ts";
import { refusal } from "./refusals.ts";

/** The newest first. They differ in nothing that is used here. */
const VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];
const MAX_CALLS = 512;
const ERRORS = { unread: -32700, noMethod: -32601, failed: -32603 };

const Id = z.union([z.string(), z.number()]);
const Message = z.object({
  id: Id.optional(),
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).nullish(),
});

export interface McpResult {
  content: object[];
  structuredContent?: unknown;
  isError?: boolean;
}

export interface McpTool {
  /** Its entry in the list of tools, apart from its name. */
  describe(): object;
  /** What it throws reaches the client as a refusal. `signal` aborts if the client gives up. */
  call(args: unknown, signal: AbortSignal): Promise<McpResult>;
}

/** A tool whose arguments are checked before `call` gets them. */
export function checkedTool<Args>(
  { description, input, readOnly }: {
    description: string;
    input: z.ZodType<Args>;
    readOnly: boolean;
  },
  call: (args: Args, signal: AbortSignal) => Promise<McpResult>,
): McpTool {
  let inputSchema: object | undefined;
  return {
    describe: () => ({
      description,
      inputSchema: inputSchema ??= z.toJSONSchema(input, { target: "draft-7", io: "input" }),
      annotations: { readOnlyHint: readOnly },
    }),
    call: (args, signal) => call(parseArguments(input, args), signal),
  };
}

export interface McpServer {
  name: string;
  instructions: string;
  tools: Record<string, McpTool>;
  /** `line` has no newline. */
  write(line: string): void;
  /** Asked before each request. It throws to refuse one. */
  admit?(): void;
}

/** One client's conversation with a server. */
export class McpSession {
  #extra: Record<string, McpTool> = {};
  #calls = new Map<AbortController, z.infer<typeof Id>>();
  #hasListed = false;

  constructor(private server: McpServer) {}

  /** Resolves once the line has its answer, if it gets one. A tool is called before it returns. */
  async receive(line: string): Promise<void> {
    if (!line.trim()) return;
    const message = parse(line);
    if (!message) {
      return this.#send({ id: null, error: { code: ERRORS.unread, message: "Parse error" } });
    }
    const { id, method, params } = message;
    if (method === "notifications/cancelled") {
      for (const [call, its] of this.#calls) if (its === params?.requestId) call.abort();
    }
    if (id === undefined || method === undefined) return;
    try {
      this.server.admit?.();
      if (method === "tools/call") return await this.#call(id, params ?? {});
      const result = this.#answer(method, params ?? {});
      const error = { code: ERRORS.noMethod, message: "Method not found" };
      this.#send(result ? { id, result } : { id, error });
    } catch (error) {
      this.#send({ id, error: { code: ERRORS.failed, message: failureOf(error).message } });
    }
  }

  /** Replaces the tools that it has beside the server's own. */
  offer(tools: Record<string, McpTool>): void {
    const hasChanged = Object.keys({ ...this.#extra, ...tools }).length > 0;
    this.#extra = tools;
    if (hasChanged && this.#hasListed) this.#send({ method: "notifications/tools/list_changed" });
  }

  /** Gives up every call that is under way. */
  close(): void {
    for (const call of this.#calls.keys()) call.abort();
  }

  get #tools(): Record<string, McpTool> {
    return { ...this.server.tools, ...this.#extra };
  }

  #answer(method: string, params: Record<string, unknown>): object | undefined {
    const { name, instructions } = this.server;
    if (method === "ping") return {};
    if (method === "initialize") {
      return {
        protocolVersion: VERSIONS.find((one) => one === params.protocolVersion) ?? VERSIONS[0],
        capabilities: { tools: { listChanged: true } },
        serverInfo: { name, version: VERSION },
        instructions,
      };
    }
    if (method !== "tools/list") return undefined;
    this.#hasListed = true;
    return {
      tools: Object.entries(this.#tools).map(([name, tool]) => ({ name, ...tool.describe() })),
    };
  }

  async #call(id: z.infer<typeof Id>, params: Record<string, unknown>): Promise<void> {
    const [{ name }, tools, call] = [params, this.#tools, new AbortController()];
    this.#calls.set(call, id);
    const result = await Promise.try(() => {
      if (this.#calls.size > MAX_CALLS) throw refusal("too-many-requests");
      if (typeof name !== "string" || !Object.hasOwn(tools, name)) throw refusal("no-such-tool");
      return tools[name].call(params.arguments ?? {}, call.signal);
    }).catch((error) =>
      call.signal.aborted
        ? null
        : { content: [{ type: "text", text: failureOf(error).message }], isError: true }
    );
    this.#calls.delete(call);
    if (!call.signal.aborted) this.#send({ id, result });
  }

  #send(message: object): void {
    this.server.write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}

function parse(line: string): z.infer<typeof Message> | null {
  try {
    return Message.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
