"""What a shot and the odds both say about themselves."""

from blockray.blast.charge import Charge
from blockray.blast.setting import Setting
from blockray.game.versions import Version
from blockray.world.coordinates import Point
from blockray.world.pictured import Pictured


class Result(Pictured):
    _setting: Setting

    @property
    def charge(self) -> Charge:
        return self._setting.charge

    @property
    def centre(self) -> Point:
        return self._setting.centre

    @property
    def version(self) -> Version:
        return self._setting.world.version
