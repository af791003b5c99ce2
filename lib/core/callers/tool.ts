/** A tool of `pond mcp`. It only forwards: the daemon decides who may do what. */
import type * as z from "zod";
import type { Calls, Channel } from "../../protocol/channel.ts";

export type ToolContent =
  | { type: "text"; text: string }
  | { type: "image"; mimeType: string; data: string };

export interface Tool<Remote extends Calls<Remote>, Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  readOnly: boolean;
  /** Calls through `daemon` are cancelled when the agent gives up the tool's. */
  call(
    daemon: Pick<Channel<Remote>, "call">,
    args: z.infer<z.ZodObject<Shape>>,
  ): Promise<string | ToolContent[]>;
}

/** Returns a function that only infers a tool's arguments from its `input`. */
export function toolsFor<Remote extends Calls<Remote>>(): <Shape extends z.ZodRawShape>(
  tool: Tool<Remote, Shape>,
) => Tool<Remote> {
  return (tool) => tool as Tool<Remote>;
}
