// Replaces the Python source in each zip file of a folder with Pyodide's bytecode.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync, unzipSync, zipSync } from "fflate";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
const compile = pyodide.runPython(`
import importlib.util, marshal, warnings
from pyodide.ffi import to_js

warnings.simplefilter("ignore", SyntaxWarning)
UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

def bytecode(name, source):
    # Docstrings are a fifth of the download, but Pyodide and our own models read theirs.
    optimize = 0 if name.startswith(("habitus/", "pyodide/", "_pyodide/")) else 2
    code = compile(source.to_bytes(), name, "exec", dont_inherit=True, optimize=optimize)
    return to_js(UNCHECKED_HEADER + marshal.dumps(code))

bytecode`);

// anyio reads this file's source to import lazily, and otherwise imports what Pyodide lacks.
const compiles = (file) => file.endsWith(".py") && file !== "anyio/__init__.py";

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  const path = join(folder, name);
  const files = Object.entries(unzipSync(readFileSync(path))).map(([file, data]) =>
    compiles(file) ? [`${file}c`, compile(file, data)] : [file, data],
  );
  // Python reads the standard library's zip file itself. A pack is gzipped whole, for the browser to inflate.
  const isPack = name.endsWith(".pack");
  const zip = zipSync(Object.fromEntries(files), { level: isPack ? 0 : 9, mtime: "2000-01-01T00:00" });
  writeFileSync(path, isPack ? gzipSync(zip, { level: 9, mtime: 0 }) : zip);
}
