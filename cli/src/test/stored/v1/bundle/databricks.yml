bundle: {name: tide}
variables:
  token: {sensitive: true}
resources:
  jobs:
    kept:
      name: kept
      description: ${var.token}
      lifecycle: {prevent_destroy: true}
      permissions: [{group_name: ops, level: CAN_VIEW}]
    caller:
      name: calls ${resources.jobs.kept.id}
