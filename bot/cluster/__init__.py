"""The explainers as Ray Serve replicas. Ray places them, restarts them and spreads the calls."""

import os

# Before Ray is imported.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_SERVE_LOG_TO_STDERR"] = "0"
os.environ["RAY_DISABLE_FAILURE_SIGNAL_HANDLER"] = "1"  # it reports an orderly stop as a crash
if os.environ.get("ASKWHY_RAY_ADDRESS") == "local":
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # despite its name, what keeps Ray on loopback anywhere
    os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112  # else any other program on the machine starves the models
