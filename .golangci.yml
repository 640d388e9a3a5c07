version: "2"

run:
  build-tags: [e2e]

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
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
    depguard:
      # The floors of docs/architecture.md: a package imports only from those below it. Each rule
      # keeps one floor's packages from being imported on that floor, and on every floor below.
      rules:
        floor-0:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit}/*.go", "!$test"]
          deny: [{pkg: mull/internal/jsondoc$}, {pkg: mull/internal/yamldoc$}, {pkg: mull/internal/managed$}, {pkg: mull/internal/proc$}, {pkg: mull/internal/pane$}, {pkg: mull/internal/match$}, {pkg: mull/internal/lazyinit$}]
        floor-1:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted}/*.go", "!$test"]
          deny: [{pkg: mull/internal/claude$}, {pkg: mull/internal/git$}, {pkg: mull/internal/config$}, {pkg: mull/internal/redact$}, {pkg: mull/internal/cue$}, {pkg: mull/internal/shell$}, {pkg: mull/internal/scripted$}]
        floor-2:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript}/*.go", "!$test"]
          deny: [{pkg: mull/internal/project$}, {pkg: mull/internal/agent$}, {pkg: mull/internal/transcript$}]
        floor-3:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo}/*.go", "**/{seeds,editor,skill}/*.go", "!$test"]
          deny: [{pkg: mull/seeds$}, {pkg: mull/editor$}, {pkg: mull/skill$}, {pkg: mull/internal/lessons$}, {pkg: mull/internal/history$}, {pkg: mull/internal/given$}, {pkg: mull/internal/journal$}, {pkg: mull/internal/tunelog$}, {pkg: mull/internal/guard$}, {pkg: mull/internal/plancheck$}, {pkg: mull/internal/demo$}]
        floor-4a:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo,stores}/*.go", "**/{seeds,editor,skill}/*.go", "!$test"]
          deny: [{pkg: mull/internal/stores$}]
        floor-4b:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo,stores,relapse}/*.go", "**/{seeds,editor,skill}/*.go", "!$test"]
          deny: [{pkg: mull/internal/relapse$}]
        floor-4c:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo,stores,relapse,ingest,tune,recall,suggest,search,stats,tend}/*.go", "**/{seeds,editor,skill,expand}/*.go", "!$test"]
          deny: [{pkg: mull/expand$}, {pkg: mull/internal/ingest$}, {pkg: mull/internal/tune$}, {pkg: mull/internal/recall$}, {pkg: mull/internal/suggest$}, {pkg: mull/internal/search$}, {pkg: mull/internal/stats$}, {pkg: mull/internal/tend$}]
        floor-4d:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo,stores,relapse,ingest,tune,recall,suggest,search,stats,tend,learn,forget}/*.go", "**/{seeds,editor,skill,expand}/*.go", "!$test"]
          deny: [{pkg: mull/internal/learn$}, {pkg: mull/internal/forget$}]
        floor-5:
          files: ["**/internal/{text,hint,safefile,parallel,jsondoc,yamldoc,managed,proc,pane,match,lazyinit,claude,git,config,redact,cue,shell,scripted,project,agent,transcript,lessons,history,given,journal,tunelog,guard,plancheck,demo,stores,relapse,ingest,tune,recall,suggest,search,stats,tend,learn,forget,hook,mcp,setup}/*.go", "**/{seeds,editor,skill,expand,tui}/*.go", "!$test"]
          deny: [{pkg: mull/tui$}, {pkg: mull/internal/hook$}, {pkg: mull/internal/mcp$}, {pkg: mull/internal/setup$}]
        only-the-ways-in-link-the-ui:
          files: ["!**/tui/*.go", "!**/cmd/mull/*.go"]
          deny: [{pkg: mull/tui}, {pkg: charm.land}]
    staticcheck:
      dot-import-whitelist: [mull/internal/testkit]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [revive], text: dot-imports}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
