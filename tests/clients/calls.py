"""Run beside a generated client, after the manual's lines have made `client`."""

import io
import json

from hydrorate_client import models as m
from hydrorate_client.api.curb_inlet import (
    curb_inlet_layout,
    curb_inlet_layout_file,
    curb_inlet_length,
    curb_inlet_length_batch,
    curb_inlet_length_batch_file,
    curb_inlet_length_value,
    curb_inlet_route,
)
from hydrorate_client.api.radial_gate import radial_gate_record
from hydrorate_client.api.run import run
from hydrorate_client.types import File


def answers(client, given):
    case = given["case"]
    one = m.CurbInletLengthRequest(**case)
    hec22 = {"units": m.CurbInletLengthUnits.US, "model": m.CurbInletLengthModel.HEC22}
    too_much = m.CurbInletLengthRequest(**case | {"flow": 2.0})
    rows = [m.CurbInletLengthInputRow(**case)]
    inlets = [m.CurbInletRouteInputRow(**it) for it in given["inlets"]]
    road = [m.CurbInletLayoutInputRow(**it) for it in given["road"]]
    log = [m.RadialGateRecordInputRow(**it) for it in given["log"]]
    day = m.RadialGateRecordPeriod.DAY
    file = File(io.BytesIO(json.dumps([case]).encode()))
    length = m.CurbInletLengthValueValue.LENGTH
    profile, rain = (File(io.BytesIO(given[it].encode())) for it in ("profile", "rain"))
    inlets_file = File(io.BytesIO(given["standing"].encode()))
    both = m.CurbInletLayoutFileFilesBody(file=profile, idf=rain, inlets=inlets_file)
    as_json = m.CurbInletLayoutFileFormat.JSON
    laid = curb_inlet_layout_file.sync(
        client=client, body=both, format_=as_json, place=False, **given["storm"]
    )
    return {
        "further": json.load(laid.payload)[0]["station"],
        "project": run.sync(client=client, body=m.Project.from_dict(given["project"]))[0][
            "station"
        ],
        "us": curb_inlet_length.sync(client=client, body=one, **hec22).length,
        "refusal": curb_inlet_length.sync(client=client, body=too_much).detail[0].code,
        "batch": curb_inlet_length_batch.sync(client=client, body=rows)[0].length,
        "route": curb_inlet_route.sync(client=client, body=inlets)[-1].total_flow,
        "layout": curb_inlet_layout.sync(client=client, body=road)[0].station,
        "passes": curb_inlet_layout.sync(client=client, body=road)[0].passes,
        "record": radial_gate_record.sync(client=client, body=log)[0].discharge,
        "volume": radial_gate_record.sync(client=client, body=log, period=day)[0].volume,
        "file": json.load(curb_inlet_length_batch_file.sync(client=client, body=file).payload)[0][
            "length"
        ],
        "value": float(curb_inlet_length_value.sync(client=client, **case, value=length)),
    }
