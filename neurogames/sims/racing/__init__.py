"""Car racing with range finders, after Cardamone, Loiacono and Lanzi's TORCS driver."""

from neurogames.sims.racing.game import Racing
from neurogames.sims.racing.state import DRIVER_SEAT, OVERTAKER_SEAT, RIVAL_SEAT, Rules, State
from neurogames.sims.racing.track import Track, stacked
from neurogames.sims.racing.track_files import load_track

__all__ = ["DRIVER_SEAT", "OVERTAKER_SEAT", "RIVAL_SEAT", "Racing", "Rules", "State", "Track", "load_track", "stacked"]
