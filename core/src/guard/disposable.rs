//! Tells by name what can be made again (build output, caches, logs, dependencies) from data.

use super::pattern::word;
use crate::shell::{among, path};

const NAMES: &str = "node_modules bower_components jspm_packages vendor pods carthage deps .pnpm-store \
    .yarn .pnp.* .npm .bundle venv .venv* venv* env virtualenv site-packages .tox .nox .eggs \
    *.egg-info *.dist-info __pypackages__ .pixi elm-stuff \
    build builds _build .build build-* build_* *-build cmake-build-* cmakefiles dist dist-* *-dist out \
    .out .output output target bin obj debug release lib lib-cov es esm cjs umd pkg bundle bundles \
    compiled generated __generated__ .generated gen *.gen.* *.generated.* *_pb2.py *.pb.go site _site \
    _book storybook-static deriveddata bazel-* zig-out .zig-cache .stack-work .dart_tool .gradle .cxx \
    .next .nuxt .svelte-kit .astro .angular .docusaurus .expo .vite .turbo .nx .vercel .netlify \
    .serverless .aws-sam cdk.out .terraform .webpack .swc .vs .idea next-env.d.ts \
    cache caches .cache *cache *-cache *_cache __pycache__ cmakecache.txt .hypothesis .ipynb_checkpoints \
    tmp .tmp temp .temp tmp-* tmp_* tmp.* scratch log logs .ds_store thumbs.db nohup.out core \
    coverage .coverage .coverage.* coverage.* coverage-* htmlcov .nyc_output lcov.info test-results \
    test-output testresults playwright-report blob-report reports junit*.xml allure-* \
    package-lock.json pnpm-lock.yaml npm-shrinkwrap.json bun.lockb go.sum *~";
const EXTENSIONS: &str = "log tmp temp swp swo orig rej pid sock lock o obj a so dylib dll exe lib pdb ilk \
    d gcda gcno profraw prof pyc pyo pyd class jar war wasm rlib whl egg gem nupkg map tsbuildinfo \
    out aux toc dsym apk aab ipa tgz vsix dmp stackdump";
/// Ordinary words that mean build output only as the last name: `lib/uploads` is data.
const ONLY_LAST: &str = "lib es env core gen site pkg bin output reports release";
const DATA_EXTENSIONS: &str = "sqlite sqlite3 db duckdb mdb rdb aof dump sql tfstate pem key p12 pfx \
    jks keystore kdbx parquet ckpt safetensors";
const DATA_FOLDERS: &str = "uploads backups secrets";

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// `path` may hold globs: `**/*.pyc` is disposable, since all that it matches is.
pub fn is_disposable(path: &str) -> bool {
    let last = path::name(path.trim_end_matches(['*', '/']));
    let named = |name: &str| {
        (name == last || !among(ONLY_LAST, name))
            && NAMES.split_ascii_whitespace().any(|known| word(known, name))
    };
    let unnumbered =
        path.trim_end_matches(|c: char| c.is_ascii_digit() || c == '*').trim_end_matches('.');
    among(EXTENSIONS, &extension(unnumbered)) || path.split('/').any(named)
}

/// Whether the name alone says that this is somebody's data, and not a command's usual output.
pub fn is_data(path: &str) -> bool {
    among(DATA_EXTENSIONS, &extension(path))
        || path.split('/').any(|name| among(DATA_FOLDERS, name))
}
