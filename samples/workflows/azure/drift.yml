# Fails when something was changed or deleted outside Sheaf. It writes nothing.
trigger: none
pr: none
schedules:
  - cron: "17 3 * * *"
    branches:
      include: [main]
    always: true

pool:
  vmImage: ubuntu-latest

variables:
  - group: databricks-prod

jobs:
  - job: drift
    timeoutInMinutes: 30
    steps:
      - checkout: self
        persistCredentials: false
      - template: install-sheaf.yml
      - bash: sheaf plan -t prod --drift-only --detailed-exitcode
        displayName: Look for drift
        env:
          DATABRICKS_CLIENT_SECRET: $(DATABRICKS_CLIENT_SECRET)
          # Map each sensitive variable of the bundle likewise, as BUNDLE_VAR_name.
