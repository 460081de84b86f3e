- id: instrument-verify
  name: instrument verify
  description: Verify each bank whose manifest or items file changed.
  entry: python -m instrument.cli.hook
  language: python
  files: (^|/)(manifest\.json|items\.jsonl)$

- id: instrument-gate
  name: instrument gate
  description: Check the figures that pages state, as set up in pyproject.toml.
  entry: instrument gate
  language: python
  pass_filenames: false
  always_run: true
