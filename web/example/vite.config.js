import { cpSync } from "node:fs";

// The worker and Python are fetched at run time, so they are served as they are.
cpSync("node_modules/habitus", "public/habitus", { recursive: true });

export default { base: "./" };
