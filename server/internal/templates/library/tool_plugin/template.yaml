title: Tool plugin
summary: A tool of your own, in Go, for the copilot and for workflows. It is written on your machine, and needs Go.
order: 5
steps:
  - page: settings/plugins
    text: In a terminal, write the starter, whose one tool is in hello/main.go. In a clone, headrace is bin/headrace.
    command: headrace plugin new hello
  - page: settings/plugins
    text: Build it into one file, hello/plugin.wasm.
    command: headrace plugin build hello
  - page: settings/plugins
    text: Press Install a plugin and choose that file. Try then calls the tool, with no model.
  - page: manual/plugins
    text: The manual shows how a tool calls an API, and how it is given a secret.
