name: parcheck
description: Checks OpenMP, CUDA, MPI, SYCL and OpenACC code, and annotates the findings.
inputs:
  args:
    description: Paths and options, quoted as in a shell, such as `-p build --baseline known.json`.
    default: .
  sarif:
    description: A file to which a SARIF report is written as well.
    required: false
  package:
    description: The path of a parcheck tarball. Without one, the parcheck on PATH is used, or one is built.
    required: false
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action"'
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_PACKAGE: ${{ inputs.package }}
