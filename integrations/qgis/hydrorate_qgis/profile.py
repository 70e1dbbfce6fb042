"""A 3D line as a road's profile, in metres along the ground."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsCsException,
    QgsDistanceArea,
    QgsPoint,
    QgsPointXY,
    QgsProcessingException,
    QgsUnitTypes,
    QgsWkbTypes,
)

# Vertices closer than this, in plan and in height, are one.
_SAME_PLACE = 0.001
# A low point and a high point that differ by less are noise, which would get inlets of its own.
_LEAST_RISE, _LEAST_RUN = 0.03, 5.0


@dataclass(frozen=True)
class Profile:
    points: list[Any]
    stations: list[float]
    elevations: list[float]
    metres_per_z: float

    def point_at(self, station: float, elevation: float) -> Any:
        """In the line's own coordinates and unit of height."""
        after = min(max(bisect_right(self.stations, station), 1), len(self.stations) - 1)
        start, end = self.points[after - 1 : after + 1]
        first, last = self.stations[after - 1 : after + 1]
        share = (station - first) / (last - first)
        x, y = start.x() + share * (end.x() - start.x()), start.y() + share * (end.y() - start.y())
        return QgsPoint(x, y, elevation / self.metres_per_z)


def profile_of(geometry: Any, crs: Any, metres_per_z: float, transform_context: Any) -> Profile:
    if geometry.isEmpty() or not QgsWkbTypes.hasZ(geometry.wkbType()):
        raise QgsProcessingException("The line has no Z values, which give the road's profile.")
    ruler = _Ruler(crs, transform_context)
    points: list[Any] = []
    stations: list[float] = []
    for number, part in enumerate(geometry.constParts(), 1):
        for index, point in enumerate(part.curveToLine().points()):
            step = ruler.between(points[-1], point) if points else 0.0
            station = stations[-1] + step if points else 0.0
            if not math.isfinite(point.z()):
                raise QgsProcessingException(f"The vertex {station:.2f} m along has no Z value.")
            if index == 0 and step > _SAME_PLACE:
                raise QgsProcessingException(
                    f"Part {number} of the line starts {step:.3f} m from the end of part "
                    f"{number - 1}. Join the parts in order, as with Merge lines, or split them."
                )
            if not points or step > _SAME_PLACE:
                points.append(point)
                stations.append(station)
            elif abs(point.z() - points[-1].z()) * metres_per_z > _SAME_PLACE:
                raise QgsProcessingException(f"The line has two heights {station:.2f} m along.")
    elevations = [point.z() * metres_per_z for point in points]
    # A line drawn in plan and saved with Z has this, and the service would answer a level road.
    if len(set(elevations)) == 1:
        raise QgsProcessingException(
            f"The whole line is at one height, {points[0].z():g}. Give it the road's Z values."
        )
    _check_smooth(stations, elevations)
    return Profile(points, stations, elevations, metres_per_z)


class _Ruler:
    """Measures on the ellipsoid, since a map's lengths may be far off, as Web Mercator's are."""

    def __init__(self, crs: Any, transform_context: Any) -> None:
        if crs.mapUnits() == QgsUnitTypes.DistanceUnit.DistanceUnknownUnit:
            raise QgsProcessingException(
                "The layer has no coordinate system with known units, so the line's length is "
                "unknown. Assign one."
            )
        self._crs, self._measure = crs, QgsDistanceArea()
        self._measure.setSourceCrs(crs, transform_context)
        if crs.ellipsoidAcronym():
            self._measure.setEllipsoid(crs.ellipsoidAcronym())
        if crs.isGeographic() and not self._measure.willUseEllipsoid():
            raise QgsProcessingException("QGIS cannot measure in this system. Reproject the layer.")

    def between(self, start: Any, end: Any) -> float:
        try:
            length = self._measure.measureLine(QgsPointXY(start), QgsPointXY(end))
        except QgsCsException:
            length = math.nan
        # QGIS gives 0 for points that it cannot place on the globe.
        lost = not math.isfinite(length) or (length == 0 and start.distance(end) > _SAME_PLACE)
        if lost or (self._crs.isGeographic() and (abs(end.x()) > 360 or abs(end.y()) > 90)):
            system = self._crs.userFriendlyIdentifier()
            raise QgsProcessingException(f"The line lies outside its coordinate system, {system}.")
        return float(
            self._measure.convertLengthMeasurement(length, QgsUnitTypes.DistanceUnit.DistanceMeters)
        )


def _check_smooth(stations: list[float], elevations: list[float]) -> None:
    turns = [
        at
        for at in range(1, len(stations) - 1)
        if (elevations[at] - elevations[at - 1]) * (elevations[at + 1] - elevations[at]) < 0
    ]
    for one, other in zip(turns, turns[1:]):
        rise, run = abs(elevations[other] - elevations[one]), stations[other] - stations[one]
        if rise < _LEAST_RISE or run < _LEAST_RUN:
            raise QgsProcessingException(
                f"The line has a ripple {stations[one]:.1f} m along, {rise:.3f} m high and "
                f"{run:.1f} m long, as one draped on a terrain model has. Each dip would count as "
                "a sag. Keep only the vertices where the road's grade changes."
            )
