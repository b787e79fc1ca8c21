- id: parcheck
  name: parcheck
  description: Checks the parallel code in the changed sources with the parcheck on PATH.
  entry: parcheck
  language: system
  files: \.(c|cc|cpp|cxx|C|cu)$
  # One run sees all the files, so it can follow calls between them.
  require_serial: true
