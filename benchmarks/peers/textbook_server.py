"""A model behind FastAPI as tutorials write it: `textbook_server.py MODEL PORT`."""

import pickle
import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()
mean, scale, gp = pickle.loads(Path(sys.argv[1]).read_bytes())


class Gate(BaseModel):
    b_y0: float
    w_y0: float
    r_y0: float
    h_y0: float
    yt_y0: float


class Answer(BaseModel):
    cd: float


@app.post("/cd/batch")
def predict_many(gates: list[Gate]) -> list[Answer]:
    rows = [[gate.b_y0, gate.w_y0, gate.r_y0, gate.h_y0, gate.yt_y0] for gate in gates]
    return [Answer(cd=cd) for cd in gp.predict((rows - mean) / scale)]


@app.post("/cd")
def predict(gate: Gate) -> Answer:
    return predict_many([gate])[0]


if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]), access_log=False)
