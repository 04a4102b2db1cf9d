// Runs the WASI build on a thread of its own.

import { workerData } from "node:worker_threads";
import { runWasi } from "./wasi.mjs";

const [module, args, streams] = workerData;
process.exitCode = runWasi(module, args, streams);
