// Builds the viewer into the Python package, and the files that Jupyter finds it by.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";

const root = fileURLToPath(new URL(".", import.meta.url));

/** Every style sheet as one text: the viewer puts it in its shadow root, not in the host page. */
async function styles(isWanted = () => true) {
  const names = readdirSync(`${root}src`, { recursive: true });
  const sheets = names.filter((name) => name.endsWith(".css") && isWanted(name));
  const text = sheets.sort().map((name) => readFileSync(`${root}src/${name}`, "utf8"));
  const { code } = await transform(text.join("\n"), { loader: "css", minify: true });
  return { STYLES: JSON.stringify(code) };
}

const packages = new Set();

async function bundle(entry, format, define = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`src/entries/${entry}.ts`],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: "es2022",
    logOverride: { "empty-import-meta": "silent" },
    format,
    define,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const found = path.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/);
    if (found) packages.add(found[1]);
  }
  // Inside a script element, this would change how the rest of the page is parsed.
  return outputFiles[0].text.replaceAll("<!--", "\\x3C!--");
}

function notices() {
  const sections = [...packages].sort().map((name) => {
    const folder = `${root}node_modules/${name}`;
    const { version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`) : ""}`;
  });
  return [readFileSync(`${root}NOTICES.txt`, "utf8"), ...sections].join(`\n${"-".repeat(72)}\n`);
}

function write(folder, texts) {
  for (const [name, text] of Object.entries(texts)) {
    const path = `${root}../${folder}/${name}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

const worksWithoutKernel = (name) => !name.startsWith("playground");
const pack = (text) => gzipSync(text, { level: 9 }).toString("base64");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const page = await bundle("page", "iife", await styles(worksWithoutKernel));
const unpack = await bundle("unpack", "iife", { PACKED: JSON.stringify(pack(page)) });
const files = {
  "page.js": unpack,
  // The only scripts that a saved page's Content-Security-Policy allows.
  "page.hashes": [unpack, page].map(hash).join(" "),
  "widget.js": await bundle("widget", "esm", await styles()),
  "loader.js": await bundle("loader", "esm"),
  "layout.txt": pack(await bundle("layout-worker", "iife")),
};
files["NOTICES.txt"] = notices();
write("ir_trace_widget/static", files);

// ir_trace_widget/report/page.py works the same digest out.
const digest = createHash("sha256").update(files["widget.js"]).digest("hex").slice(0, 16);
const [, version] = readFileSync(`${root}../pyproject.toml`, "utf8").match(/^version = "(.*)"/m);
const name = "ir-trace-widget";
rmSync(`${root}../build/jupyter`, { recursive: true, force: true });
write(`build/jupyter/share/labextensions/${name}`, {
  "package.json": JSON.stringify({
    name,
    version,
    description: "Shows the IR traces that a notebook stores, with or without a kernel.",
    jupyterlab: { extension: true, _build: { load: "static/lab.js", extension: "./extension" } },
  }),
  "install.json": JSON.stringify({ packageManager: "python", packageName: name }),
  "static/lab.js": await bundle("lab", "iife", { VIEWER: JSON.stringify(digest) }),
  "static/widget.js": files["widget.js"],
  "static/layout.txt": files["layout.txt"],
  "static/NOTICES.txt": files["NOTICES.txt"],
});
write("build/jupyter/etc/jupyter_server_config.d", {
  [`${name}.json`]: JSON.stringify({
    ServerApp: { jpserver_extensions: { "ir_trace_widget.notebook.server": true } },
  }),
});
