"""KServe serving a pickled scikit-learn model: `kserve_server.py MODEL PORT`."""

import logging
import pickle
import sys
from pathlib import Path

import kserve
import numpy as np
import uvicorn


class LoopbackConfig(uvicorn.Config):
    """KServe has no setting for its address, and would bind them all."""

    def __init__(self, app, **settings):
        super().__init__(app, **{**settings, "host": "127.0.0.1", "access_log": False})


class Gate(kserve.Model):
    def __init__(self, path):
        super().__init__("gate")
        self.mean, self.scale, self.gp = pickle.loads(path.read_bytes())
        self.ready = True

    def predict(self, payload, headers=None):
        rows = (np.array(payload["instances"]) - self.mean) / self.scale
        return {"predictions": self.gp.predict(rows).tolist()}


if __name__ == "__main__":
    uvicorn.Config = LoopbackConfig
    server = kserve.ModelServer(
        http_port=int(sys.argv[2]), workers=1, enable_grpc=False, enable_latency_logging=False
    )
    logging.disable(logging.INFO)
    server.start([Gate(Path(sys.argv[1]))])
