- id: opbook
  name: opbook check
  description: Checks the documentation and the examples of MLIR dialects.
  entry: opbook check
  language: python
  files: '(\.td|\.td\.inc|\.md|\.mlir|\.cpp|\.h|(^|/)opbook[^/]*)$'
  # One edit can break an example in another file, so the paths in opbook.toml are checked.
  pass_filenames: false
  require_serial: true
