version: "3"

# Needs Go, a C compiler and Node. The tasks fetch everything else.

run: once

vars:
  BIN: bin/headrace{{exeExt}}
  RELEASE: dist/headrace{{exeExt}}
  LINT_VERSION: v2.16.0
  POLARS_VERSION: 1.44.2
  SPARK_VERSION: 4.3.0
  TOOLS: "{{.ROOT_DIR}}/.cache"
  GOLANGCI_LINT: "{{.TOOLS}}/golangci-lint-{{.LINT_VERSION}}/golangci-lint{{exeExt}}"
  VENV: "{{.TOOLS}}/polars-{{.POLARS_VERSION}}"
  PYTHON: '{{.VENV}}/{{if eq OS "windows"}}Scripts{{else}}bin{{end}}/python{{exeExt}}'
  SPARK_VENV: "{{.TOOLS}}/spark-{{.SPARK_VERSION}}"
  PYSPARK: "{{.SPARK_VENV}}/bin/python"
  # These packages take little of a check's time, so the WebAssembly is smaller and no slower without their inlining.
  WASM_FLAGS: >-
    -trimpath -ldflags="-s -w"
    -gcflags=crypto/...=-l -gcflags=net/...=-l -gcflags=vendor/...=-l -gcflags=mime/...=-l -gcflags=encoding/asn1=-l
    -gcflags=math/big=-l -gcflags=regexp/...=-l -gcflags=log/...=-l -gcflags=time=-l -gcflags=fmt=-l
    -gcflags=headrace/shared/ops=-l -gcflags=headrace/shared/change=-l -gcflags=headrace/shared/form=-l
    -gcflags=headrace/shared/assist=-l -gcflags=headrace/shared/formula=-l -gcflags=headrace/shared/lang=-l
    -gcflags=headrace/shared/suggest=-l -gcflags=headrace/shared/flowedit=-l -gcflags=headrace/shared/yamltext=-l
    -gcflags=headrace/shared/openflow=-l -gcflags=go.yaml.in/...=-l

tasks:
  default:
    silent: true
    cmd: '"{{.TASK_EXE}}" --list'

  run:
    desc: Build Headrace and start the server; flags go after --
    deps: [build]
    cmd: ./{{.BIN}} serve {{.CLI_ARGS}}

  build:
    desc: Build bin/headrace, with the UI inside
    deps: [build:web, build:packages, build:plugins]
    cmd: go build -o {{.BIN}} ./server/cmd/headrace

  dist:
    desc: Build the archive of a release, in dist
    deps: [build:release]
    cmd: go run ./server/cmd/dist archive {{.RELEASE}}

  install:
    desc: Build Headrace and put it on PATH; a folder of your choice goes after --
    deps: [build:release]
    cmd: go run ./server/cmd/dist install {{.RELEASE}} {{.CLI_ARGS}}

  lite:
    desc: Build the editor as a static page that needs no server, in web/dist-lite
    deps: [build:wasm, npm]
    dir: web
    sources: [src/**/*, public/**/*, index.html, package-lock.json, tsconfig.json, vite.config.ts]
    generates: [dist-lite/index.html]
    cmd: npm run build -- --mode lite

  cloudflare:
    desc: Build the language service as a Cloudflare Worker, in wasm/cloudflare/build
    cmds:
      - go run github.com/syumai/workers/cmd/workers-assets-gen -mode=go -runtime=cloudflare -o wasm/cloudflare/build
      - GOOS=js GOARCH=wasm go build {{.WASM_FLAGS}} -tags=nethttpomithttp2,cloudflare -o wasm/cloudflare/build/app.wasm ./wasm

  test:
    desc: Run all tests
    cmds:
      - task: build
      - task: test:go
      - task: test:wasm
      - task: test:web
      - task: test:browser

  test:go:
    desc: Run the Go tests; after `task polars`, they include a short comparison with Polars
    deps: [npm, quickjs]
    env:
      HEADRACE_PYTHON:
        sh: if test -f "{{.PYTHON}}"; then echo "{{.PYTHON}}"; fi
    cmd: go test {{.CLI_ARGS}} ./...

  test:wasm:
    desc: Run the tests of shared/ as WebAssembly
    vars:
      GOROOT: { sh: go env GOROOT }
    cmd: GOOS=js GOARCH=wasm go test -short -exec "node --stack-size=8192 '{{.GOROOT}}/lib/wasm/wasm_exec_node.js'" ./shared/...

  test:web:
    desc: Run the UI's unit tests
    deps: [build:wasm, npm]
    dir: web
    cmd: npm test

  test:browser:
    desc: Run the end-to-end tests in the Chromium on PATH
    deps: [build, lite]
    dir: web
    cmd: npm run e2e

  test:mcp:
    desc: Run the MCP conformance suite against the server; needs Node 22
    cmd: go test -tags mcpconformance -count=1 -v -run MCPConformance ./server/internal/httpapi

  test:spark:
    desc: Test on a Spark master with two workers, on loopback; needs Java 17 and Python; flags go after --
    deps: [pyspark, polars, quickjs]
    env: { HEADRACE_PYSPARK: "{{.PYSPARK}}", HEADRACE_PYTHON: "{{.PYTHON}}" }
    cmd: go test -tags spark -count=1 -timeout 0 ./server/internal/conformance -run TestSpark {{.CLI_ARGS}}

  test:llama:
    desc: Test against the llama-server on PATH, with the chat model that HEADRACE_TEST_GGUF names
    cmd: go test -tags llama -count=1 ./server/internal/llm/local

  lint:
    desc: Run the linters and type checkers
    deps: [build:wasm, npm, golangci-lint]
    cmds:
      - go vet ./...
      - GOOS=wasip1 GOARCH=wasm go vet ./plugins/sdk ./plugins/builtin/module
      - GOOS=js GOARCH=wasm go vet ./shared/... ./wasm/...
      - '"{{.GOLANGCI_LINT}}" run ./...'
      - GOOS=js GOARCH=wasm "{{.GOLANGCI_LINT}}" run ./wasm/...
      - npm --prefix web run lint

  bench:
    desc: Measure speed against the targets; needs Python and Chromium; flags go after --
    deps: [build]
    cmd: go run ./server/cmd/bench {{.CLI_ARGS}}

  bench:spark:
    desc: Measure jobs on Spark against hand-written PySpark; needs Java 17 and Python; flags go after --
    deps: [build, pyspark]
    env: { HEADRACE_PYSPARK: "{{.PYSPARK}}" }
    cmd: go run ./server/cmd/bench -sections spark {{.CLI_ARGS}}

  spark:
    desc: Start a Spark master with two workers on loopback, and print its address and resource; needs Java 17 and Python
    deps: [pyspark]
    env: { HEADRACE_PYSPARK: "{{.PYSPARK}}" }
    cmd: go run ./server/cmd/servers -spark

  servers:
    desc: Start PostgreSQL, MariaDB and SeaweedFS on loopback, and print their resources
    cmd: go run ./server/cmd/servers

  replay:
    desc: Replay the recorded provider traffic in the folder given after -- through the real clients
    cmd: go run ./server/cmd/replay {{.CLI_ARGS}}

  differential:
    desc: Compare random programs with Polars; flags such as -programs 20000 -seed 7 go after --
    deps: [polars]
    env:
      HEADRACE_PYTHON: "{{.PYTHON}}"
    cmd: go test ./server/internal/conformance -run TestDifferential -count=1 -timeout 0 -v {{.CLI_ARGS}}

  exports:
    desc: Export every conformance case, and run it on real Polars and DuckDB; -corpus FOLDER goes after --
    deps: [polars]
    env:
      HEADRACE_PYTHON: "{{.PYTHON}}"
    cmd: go test ./server/internal/conformance -run TestExport -count=1 -v -cases 0 {{.CLI_ARGS}}

  fuzz:
    desc: Fuzz each of our parsers in turn; flags such as -fuzztime 10m go after --
    deps: [quickjs]
    vars:
      TARGETS: { sh: "git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go'" }
    cmds:
      - for: { var: TARGETS, split: "\n" }
        cmd: go test ./{{splitList ":" .ITEM | first | dir}} -run - -fuzz '^{{splitList " " .ITEM | last}}$' -fuzztime 30s -fuzzminimizetime 1s {{.CLI_ARGS}}

  kills:
    desc: Run 1,000 workflows while the server is killed 50 times; flags such as -seed 7 go after --
    deps: [quickjs]
    cmd: go test ./server/internal/cli -run TestWorkflowsSurviveKills -count=1 -timeout 0 -v -workflows 1000 -kills 50 {{.CLI_ARGS}}

  generate:
    desc: Rewrite the generated files that are kept in git
    deps: [npm]
    cmds:
      - go test ./server/internal/httpapi -run TestOpenAPIDocument -update
      - npm --prefix web run api
      - go test ./server/internal/conformance -run TestReference -update

  screenshot:
    desc: Retake docs/screenshot.png
    deps: [build]
    dir: web
    cmd: npm run screenshot

  polars:
    desc: Install Polars and DuckDB in .cache, for comparisons with them; needs Python
    status:
      - '"{{.PYTHON}}" -c "import polars, duckdb, openpyxl, xlsxwriter"'
    cmds:
      - python3 -m venv "{{.VENV}}"
      - '"{{.PYTHON}}" -m pip install --quiet polars=={{.POLARS_VERSION}} duckdb==2.0.1 openpyxl xlsxwriter tzdata pytz'

  build:release:
    internal: true
    deps: [build:web, quickjs, build:plugins]
    cmd: go build -trimpath -buildvcs=auto -ldflags="-s -w" -o {{.RELEASE}} ./server/cmd/headrace

  pyspark:
    desc: Install Spark in .cache, from PyPI; needs Python
    status:
      - '"{{.PYSPARK}}" -c "import pyspark, grpc"'
    cmds:
      - python3 -m venv "{{.SPARK_VENV}}"
      - '"{{.PYSPARK}}" -m pip install --quiet "pyspark[connect]=={{.SPARK_VERSION}}"'

  # Compiles the server while the UI is being built, so it leaves out cli, which embeds the UI.
  build:packages:
    internal: true
    deps: [quickjs, build:plugins]
    cmd: go build ./server/internal/httpapi ./server/internal/instance

  build:web:
    internal: true
    deps: [build:wasm, npm]
    dir: web
    sources: [src/**/*, public/**/*, index.html, package-lock.json, tsconfig.json, vite.config.ts]
    generates: [dist/app/index.html]
    cmd: npm run build

  build:plugins:
    desc: Build the module with Headrace's own tools
    sources: [plugins/**/*.go, go.mod, { exclude: "**/*_test.go" }]
    generates: [plugins/dist/builtin.wasm]
    cmd: GOOS=wasip1 GOARCH=wasm go build -trimpath -buildvcs=false -ldflags="-s -w" -o plugins/dist/builtin.wasm ./plugins/builtin/module

  build:wasm:
    desc: Build the browser's language module
    sources: [shared/**/*.go, wasm/**/*.go, go.mod, { exclude: "**/*_test.go" }]
    generates: [web/src/generated/lang.wasm, web/src/generated/wasm_exec.js]
    cmds:
      - go run github.com/syumai/workers/cmd/workers-assets-gen -mode=go -runtime=browser -o web/src/generated
      - GOOS=js GOARCH=wasm go build {{.WASM_FLAGS}} -tags=nethttpomithttp2 -o web/src/generated/lang.wasm ./wasm

  quickjs:
    desc: Copy the JavaScript engine of workflow expressions to where the server embeds it
    deps: [npm]
    cmd: node -e "fs.copyFileSync(...process.argv.slice(1))" web/node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm server/internal/expr/module/quickjs.wasm

  npm:
    internal: true
    dir: web
    sources: [package.json, package-lock.json]
    generates: [node_modules/.package-lock.json]
    cmd: npm ci --prefer-offline --no-audit --no-fund

  golangci-lint:
    internal: true
    status:
      - test -f "{{.GOLANGCI_LINT}}"
    cmd: GOBIN="{{dir .GOLANGCI_LINT}}" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@{{.LINT_VERSION}}
