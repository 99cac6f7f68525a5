// Ends the process once its parent is gone. The main thread cannot notice that inside an endless query.
import { workerData as parent } from "node:worker_threads";

setInterval(() => {
  try {
    // Windows keeps the id of a parent that has ended, and other systems keep its zombie.
    process.kill(parent, 0);
    if (process.ppid === parent) return;
  } catch {}
  process.kill(process.pid, "SIGKILL");
}, 500);
