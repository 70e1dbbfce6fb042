"""mosec serving a pickled scikit-learn model: `mosec_server.py --port PORT`.

GATE_MODEL is the model's file, and GATE_BATCH how many calls it may gather, for up to 1 ms.
"""

import os
import pickle
from pathlib import Path

import mosec
import numpy as np
import orjson

BATCH = int(os.environ["GATE_BATCH"])


class Gate(mosec.Worker):
    def __init__(self):
        super().__init__()
        self.mean, self.scale, self.gp = pickle.loads(Path(os.environ["GATE_MODEL"]).read_bytes())

    def deserialize(self, data):
        return orjson.loads(data)["instances"]

    def serialize(self, data):
        return orjson.dumps({"predictions": data})

    def forward(self, data):
        """Calls that are gathered hold one row each."""
        if BATCH == 1:
            return self.predict(data)
        return [[cd] for cd in self.predict([row for (row,) in data])]

    def predict(self, rows):
        return self.gp.predict((np.array(rows) - self.mean) / self.scale).tolist()


if __name__ == "__main__":
    server = mosec.Server()
    server.append_worker(Gate, max_batch_size=BATCH, max_wait_time=1)
    server.run()
