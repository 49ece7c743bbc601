"""The job's two steps. Each takes the name of a table."""

import sys


def _table():
    from pyspark.sql import SparkSession

    return SparkSession.builder.getOrCreate().table(sys.argv[1])


def check():
    if _table().isEmpty():
        raise ValueError(f"{sys.argv[1]} is empty")


def count():
    print(f"{sys.argv[1]} has {_table().count()} rows")
