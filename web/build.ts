/** `node web/build.ts OUT.cpp` bundles the pages and the client, as the C++ of `built_in_files`. */

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";

import { buildSync } from "esbuild";

const contentTypes: Record<string, string> = {
  "": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const files = new Map<string, string>();
const read = (path: string) => readFileSync(join(import.meta.dirname, path), "utf8");

function bundle(entry: string): string {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: import.meta.dirname,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    metafile: true,
    write: false,
  });
  const hasThree = Object.keys(metafile.inputs).some((input) => input.includes("node_modules/three/"));
  const notice = hasThree ? `/*! Includes three.js.\n\n${read("../node_modules/three/LICENSE")}*/\n` : "";
  return notice + outputFiles.map((file) => file.text).join("");
}

/** Gives its address, relative so that a proxy may put the site under a path. */
function addPart(source: string): string {
  const ending = extname(source).replace(".ts", ".js");
  const content = ending === ".svg" ? read(source) : bundle(source);
  const path = `orrery/${createHash("sha256").update(content).digest("hex").slice(0, 16)}${ending}`;
  files.set(`/${path}`, content);
  return path;
}

for (const page of ["play", "status"]) {
  const html = read(`${page}/index.html`);
  files.set(
    `/${page}`,
    html.replace(/"([^"]+\.(?:ts|css|svg))"/g, (_, part: string) => `"${addPart(join(page, part))}"`),
  );
}
files.set("/orrery.js", bundle("client/src/index.ts"));

const rows = [...files].map(([path, content]) => {
  const isImmutable = path.startsWith("/orrery/");
  return `  {"${path}", "${contentTypes[extname(path)]}", ${isImmutable}, R"built_in(${content})built_in"sv},`;
});
const [out] = process.argv.slice(2);
if (!out) throw new Error("Name the C++ file to write.");
writeFileSync(
  out,
  `// Written by web/build.ts.
#include "server/site/built_in.hpp"

using namespace std::string_view_literals;

static constexpr orrery::server::BuiltIn files[] = {
${rows.join("\n")}
};

std::span<const orrery::server::BuiltIn> orrery::server::built_in_files() { return files; }
`,
);
