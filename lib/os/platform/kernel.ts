import type { Kernel } from "./kernel_api.ts";
import { darwinKernel } from "./kernel_darwin.ts";
import { linuxKernel } from "./kernel_linux.ts";

export const kernel: Kernel = Deno.build.os === "darwin" ? darwinKernel() : linuxKernel();
