# mypy: ignore-errors
"""The compiled counting loop."""

import numba
import numpy as np

from debate.neighbourhoods.blocks import WIDTH


def _compiled(function):
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # There is nowhere to write a cache.
        return numba.njit(nogil=True)(function)


@_compiled
def count_balls(blocks, centres, sizes, radii, tallies):
    points, lows, highs, caps, scales, people, marks = blocks
    lane = points.dtype.type
    distances = np.empty(WIDTH, points.dtype)
    floors = np.empty(len(points), points.dtype)
    histogram = np.zeros(radii.max() + 1, np.int64)
    found = np.empty(len(people), np.int64)
    found_at = np.empty(len(people), np.int64)
    for subject in range(len(centres)):
        own = points[centres[subject] // WIDTH, :, centres[subject] % WIDTH]
        floors[:] = 0
        for feature in range(len(caps)):
            value, cap = own[feature], caps[feature]
            for block in range(len(floors)):
                gap = lane(max(lows[feature, block], value) - min(highs[feature, block], value))
                floors[block] += min(gap, cap) if feature < scales else (cap if gap else lane(0))
        reach, least, most = 0, 0, 0
        for ball in range(len(sizes)):
            reach = max(reach, radii[subject, ball])
            if sizes[ball]:
                most = max(most, sizes[ball])
            else:
                least = max(least, radii[subject, ball])
        count, within, floor = 0, 0, 0
        while floor <= reach:
            following = reach + 1
            for block in range(len(floors)):
                if floors[block] > floor:
                    following = min(following, floors[block])
                if floors[block] != floor:
                    continue
                distances[:] = 0
                for feature in range(scales):
                    value, cap = own[feature], caps[feature]
                    for slot in range(WIDTH):
                        other = points[block, feature, slot]
                        distances[slot] += min(lane(max(other, value) - min(other, value)), cap)
                for feature in range(scales, len(caps)):
                    value, cap = own[feature], caps[feature]
                    for slot in range(WIDTH):
                        distances[slot] += cap if points[block, feature, slot] != value else lane(0)
                for slot in range(WIDTH):
                    if distances[slot] <= reach:
                        profile = block * WIDTH + slot
                        found[count], found_at[count] = profile, distances[slot]
                        count += 1
                        histogram[distances[slot]] += people[profile]
                        within += people[profile]
                while reach > least and within - histogram[reach] >= most:
                    within -= histogram[reach]
                    reach -= 1
            floor = following
        for ball in range(len(sizes)):
            if sizes[ball]:
                radius, held = 0, histogram[0]
                while held < sizes[ball] and radius < radii[subject, ball]:
                    radius += 1
                    held += histogram[radius]
                radii[subject, ball] = radius
            for place in range(count):
                if found_at[place] <= radii[subject, ball]:
                    for mark in range(marks.shape[1]):
                        tallies[subject, ball, mark] += marks[found[place], mark]
        for place in range(count):
            histogram[found_at[place]] = 0
