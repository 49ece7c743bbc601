# The steps that build Sheaf and put it on the PATH. The pipelines beside this file use them.
steps:
  - task: JavaToolInstaller@0
    inputs:
      versionSpec: "17"
      jdkArchitectureOption: x64
      jdkSourceOption: PreInstalled
  # The pipeline's variables SHEAF_REPOSITORY and SHEAF_REF arrive in the environment.
  - bash: |
      set -euo pipefail
      home="$AGENT_TEMPDIRECTORY/sheaf"
      git init --quiet "$home"
      git -C "$home" fetch --quiet --depth 1 -- "$SHEAF_REPOSITORY" "$SHEAF_REF"
      git -C "$home" checkout --quiet FETCH_HEAD
      "$home/sheaf" --version
      echo "##vso[task.prependpath]$home"
    displayName: Build Sheaf
