// Bundles src/ into built/, which is committed so that installing Fracas needs no Node.
// `node build.js FOLDER` writes there instead.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const NOTICE = "Generated from clients/web/src by `make page`. Do not edit.";
const here = fileURLToPath(new URL(".", import.meta.url));
const modes = join(here, "src/modes");
const outdir = process.argv[2] ? resolve(process.argv[2]) : join(here, "built");

/** Lists the modes' folders, so that adding a mode is adding a folder. */
const modeFolders = {
  name: "mode-folders",
  setup(bundler) {
    bundler.onResolve({ filter: /^modes:folders$/ }, () => ({
      path: "folders",
      namespace: "modes",
    }));
    bundler.onLoad({ filter: /./, namespace: "modes" }, () => {
      const names = readdirSync(modes)
        .filter((name) => existsSync(join(modes, name, "index.ts")))
        .sort();
      const imports = names.map((name, at) => `import m${at} from "./${name}/index.ts";`);
      const entries = names.map((name, at) => `["${name}", m${at}]`);
      return {
        contents: `${imports.join("")} export default new Map([${entries}]);`,
        resolveDir: modes,
      };
    });
  },
};

if (!process.argv[2]) rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });

const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { page: "src/main.tsx" },
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  conditions: ["fracas-source"],
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  banner: { js: `// ${NOTICE}`, css: `/* ${NOTICE} */` },
  plugins: [modeFolders],
});

for (const name of ["index.html", "icon.svg"]) {
  writeFileSync(
    join(outdir, name),
    `<!-- ${NOTICE} -->\n${readFileSync(join(here, "src", name), "utf8")}`,
  );
}

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const licences = [...new Set(bundled)].sort().map((folder) => {
  const text = readFileSync(join(here, folder, "LICENSE"), "utf8")
    .replaceAll("\r", "")
    .trim();
  return `== ${folder.split("node_modules/").at(-1)}\n\n${text}\n`;
});
writeFileSync(
  join(outdir, "licences.txt"),
  [`${NOTICE}\n\nThe page includes these works.\n`, ...licences].join("\n"),
);
