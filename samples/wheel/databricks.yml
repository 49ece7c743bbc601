bundle:
  name: wheel

variables:
  node_type:
    description: A node type of your cloud, such as Standard_D4ds_v5 or n2-standard-4.
    default: m6i.xlarge

artifacts:
  tally:
    type: whl
    # Any command that leaves a wheel in dist/ will do, such as `uv build --wheel`.
    build: python3 build_wheel.py
    # A new version for each change, so that no cluster keeps an old copy.
    dynamic_version: true

resources:
  jobs:
    tally:
      name: tally
      schedule:
        quartz_cron_expression: 0 0 5 * * ?
        timezone_id: UTC
      parameters:
        - {name: table, default: samples.nyctaxi.trips}
      job_clusters:
        - job_cluster_key: small
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: ${var.node_type}
            autoscale: {min_workers: 1, max_workers: 2}
      tasks:
        - task_key: check
          job_cluster_key: small
          python_wheel_task:
            package_name: tally
            entry_point: check
            parameters: ["{{job.parameters.table}}"]
          libraries:
            - whl: dist/*.whl
        - task_key: count
          depends_on: [{task_key: check}]
          job_cluster_key: small
          python_wheel_task:
            package_name: tally
            entry_point: count
            parameters: ["{{job.parameters.table}}"]
          libraries:
            - whl: dist/*.whl

targets:
  dev:
    default: true
    mode: development

  prod:
    mode: production
    workspace:
      root_path: /Workspace/Deployments/${bundle.name}/${bundle.target}
