"""A Spark cluster of two executor processes, which listens on 127.0.0.1 only."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

import broadhead

EXECUTORS = 2


@contextlib.contextmanager
def local_cluster(java_options: str = "") -> Iterator[SparkSession]:
    with tempfile.TemporaryDirectory() as home:
        # The executors work in Spark's home, which had better not be site-packages.
        for name in ("bin", "jars", "python"):
            Path(home, name).symlink_to(Path(pyspark.__file__).with_name(name))
        Path(home, "RELEASE").touch()
        os.environ |= {
            "SPARK_HOME": home,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
            "PYTHONPATH": str(Path(broadhead.__file__).absolute().parents[1]),
        }
        settings = {
            "spark.master": f"local-cluster[{EXECUTORS},1,1024]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.driver.extraJavaOptions": java_options,
            "spark.executor.extraJavaOptions": java_options,
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "spark.cores.max": str(EXECUTORS),
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": str(EXECUTORS),
            "spark.sql.warehouse.dir": home,
        }
        with SparkSession.builder.config(map=dict(settings)).getOrCreate() as spark:
            yield spark
