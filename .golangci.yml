version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Many errors are sentences for the user, which ST1005 would forbid.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      # The API document has one namespace for all types, so these say whose they are.
      - path: shared/form/
        text: stutters

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [headrace]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
