version: "2"

run:
  build-tags: [e2e]

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      ignore-rules: [mosquitto] # a program whose flags hold passwords
    depguard:
      # The order of the folders is a rule of its own, in internal/dev/layers.
      rules:
        # A host's own folder is known only to the list of hosts.
        hosts:
          files: ["!**/internal/host/{hosts,claude,codex,pi}/**", "!**/internal/dev/**", "!$test"]
          deny: [{pkg: mull/internal/host/claude$}, {pkg: mull/internal/host/codex}, {pkg: mull/internal/host/pi}]
        # The hooks must not pay for the start-up of the UI's libraries.
        ui:
          files: ["!**/tui/*.go", "!**/cmd/mull/*.go"]
          deny: [{pkg: charm.land}]
        unsafe:
          files: [$all]
          deny: [{pkg: unsafe, desc: "nor go:linkname, which needs it"}]
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since|Until)$', msg: "use the clock that is passed in, or clock.Stopwatch"}
        - {pattern: '^debug\.Set(GCPercent|MemoryLimit)$', msg: "only a program may tune the collector"}
        # A store's methods count as changes unless they are listed as reads, below.
        - {pattern: '^((seeds|lessons|history)\.Store|lessons\.Change|ingest\.Ingester|suggest\.Suggester)\.|^triggers\.Keeper\.(Decide|Follow)$', msg: "changes go through app.App"}
        - {pattern: '^(expand\.(Start.*|CancelJob|ClearJob|PurgeRuns|Plan\.Edited)|ingest\.(Share|Forget)|lint\.Fix|recall\.Recaller\.Declare)$', msg: "changes go through app.App"}
    staticcheck:
      dot-import-whitelist: [mull/internal/dev/testkit]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [revive], text: dot-imports}
      - {path: '_test\.go|internal/(dev|system|files)/', linters: [forbidigo], text: clock}
      - {path: '^cmd/', linters: [forbidigo], text: collector}
      # The rule that changes go through app is for the rows above it. They may read the stores.
      - {path-except: '^(cmd|tui|internal/integrate)/', linters: [forbidigo], text: app\.App}
      - {path: _test\.go, linters: [forbidigo], text: app\.App}
      - {linters: [forbidigo], text: '\.(Get|Scan|Known|Glance|Trash|Watch|Scope|ReadResult)` .*app\.App'} # seeds
      - {linters: [forbidigo], text: '\.(Project|Format|FormatPath|SharedDir|Checkout|Importable)` .*app\.App'} # lessons
      - {linters: [forbidigo], text: '\.(Read|Exists|Resolve|Status|Survey|TakeNotice|HasForgotten|RemovalBy|RemovalOfHidden)` .*app\.App'} # history

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
